local lease_seconds, report = unpack(section())
local listed, texts = redis.call('HGETALL', workers), {}
for index = 1, #listed, 2 do texts[listed[index]] = listed[index + 1] end
local lease, refusal = own_lease(texts[''], texts[worker])
if not lease then return refusal end

local time = now()
lease.expires = time + lease_seconds
write_lease(lease)
redis.call('HSET', reports, worker, report)

local holdings, gone = {worker, lease.held}, {}
for id, text in pairs(texts) do
  if id ~= '' and id ~= worker then
    local other = read_lease(text)
    if other.expires < time then
      gone[id] = true
    else
      holdings[#holdings + 1] = id
      holdings[#holdings + 1] = other.held
    end
  end
end
if next(gone) then remove_workers(gone) end

local kind, seeds = redis.call('TYPE', pushed).ok, {}
if kind == 'list' then
  seeds = redis.call('LRANGE', pushed, -1000, -1)
elseif kind == 'set' then
  seeds = redis.call('SRANDMEMBER', pushed, 1000)
elseif kind == 'zset' then
  seeds = redis.call('ZREVRANGE', pushed, 0, 999)
end
return {redis.call('LLEN', waiting), holdings, seeds}

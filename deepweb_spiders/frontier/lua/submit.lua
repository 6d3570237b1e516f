if redis.call('HGET', workers, '') ~= epoch then return EMPTIED end
local placed, taken = section(), section()

if #taken > 0 then
  local kind, removed = redis.call('TYPE', pushed).ok, 0
  for _, seed in ipairs(taken) do
    if kind == 'list' then
      removed = removed + redis.call('LREM', pushed, -1, seed)
    elseif kind ~= 'none' then
      removed = removed + redis.call(kind == 'set' and 'SREM' or 'ZREM', pushed, seed)
    end
  end
  if removed == 0 then return end
end

-- A job is open already if it has an order, or if its record says so.
for index = 1, #placed, 2 do
  local site = placed[index]
  local earlier = redis.call('HGET', orders, site)
  redis.call('HSET', orders, site, (earlier or '') .. placed[index + 1] .. '\n')
  if not earlier and string.sub(redis.call('HGET', jobs, site) or '-', 1, 1) == '-' then
    redis.call('RPUSH', waiting, site)
  end
end

-- Marks keys seen, queues and acknowledges for all of a worker's jobs, in one step.
local lease, refusal = fetch_lease()
if not lease then return refusal end

call_with('HSET', jobs, section())

local read = section()
for index = 1, #read, 2 do
  local rest = string.sub(redis.call('HGET', orders, read[index]) or '', read[index + 1] + 1)
  if rest == '' then
    redis.call('HDEL', orders, read[index])
  else
    redis.call('HSET', orders, read[index], rest)
  end
end

for _, site in ipairs(section()) do
  redis.call('ZREMRANGEBYLEX', requests, '[' .. site .. ' ', '(' .. site .. '!')
  redis.call('ZREMRANGEBYLEX', seen, '[' .. site .. ' ', '(' .. site .. '!')
end
call_with('ZADD', seen, section())
call_with('ZREM', requests, section())
call_with('ZADD', requests, section())

local handed_on, closed = section(), section()
call_with('HDEL', owners, handed_on)
call_with('LPUSH', waiting, handed_on)
call_with('HDEL', owners, closed)
for _, site in ipairs(closed) do
  if redis.call('HEXISTS', orders, site) == 1 then redis.call('RPUSH', waiting, site) end
end

lease.step, lease.held = lease.step + 1, lease.held - #handed_on - #closed
write_lease(lease)

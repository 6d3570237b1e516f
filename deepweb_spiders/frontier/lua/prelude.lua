-- Put before every script. The keys are described in ../redis.py.
local requests, seen, jobs, orders, waiting, owners, workers, reports, pushed = unpack(KEYS)
local epoch, worker, step = ARGV[1], ARGV[2], ARGV[3]
local EMPTIED, LOST = {err = 'EMPTIED'}, {err = 'LEASELOST'}

-- The other arguments come in sections: a count, then that many values.
local cursor = 4
local function section()
  local values = {}
  for index = 1, tonumber(ARGV[cursor]) do values[index] = ARGV[cursor + index] end
  cursor = cursor + #values + 1
  return values
end

-- One command for many values, in pieces that fit Lua's stack and keep pairs together.
local function call_with(command, key, values)
  for first = 1, #values, 4000 do
    redis.call(command, key, unpack(values, first, math.min(first + 3999, #values)))
  end
end

local function now()
  local time = redis.call('TIME')
  return time[1] + time[2] / 1e6
end

local function read_lease(text)
  local steps, expires, held = string.match(text, '(%d+) ([%d.]+) (%d+)')
  return {step = tonumber(steps), expires = tonumber(expires), held = tonumber(held)}
end

local function write_lease(lease)
  local text = string.format('%d %.3f %d', lease.step, lease.expires, lease.held)
  redis.call('HSET', workers, worker, text)
end

-- This worker's lease, or why it has none.
local function own_lease(stored_epoch, text)
  if stored_epoch ~= epoch then return nil, EMPTIED end
  local lease = text and read_lease(text)
  if not lease or lease.step ~= tonumber(step) then return nil, LOST end
  return lease
end

local function fetch_lease()
  return own_lease(unpack(redis.call('HMGET', workers, '', worker)))
end

-- Jobs that were begun go to the front of the line.
local function remove_workers(gone)
  local owned, sites = redis.call('HGETALL', owners), {}
  for index = 1, #owned, 2 do
    if gone[owned[index + 1]] then sites[#sites + 1] = owned[index] end
  end
  call_with('HDEL', owners, sites)
  call_with('LPUSH', waiting, sites)
  for id in pairs(gone) do
    redis.call('HDEL', workers, id)
    redis.call('HDEL', reports, id)
  end
end


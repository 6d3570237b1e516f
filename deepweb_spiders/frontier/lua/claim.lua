local lease, refusal = fetch_lease()
if not lease then return refusal end

local sites = redis.call('LPOP', waiting, math.min(section()[1], 4000)) or {}
lease.step, lease.held = lease.step + 1, lease.held + #sites
write_lease(lease)
if #sites == 0 then return {{}, {}, {}} end

local owned = {}
for index, site in ipairs(sites) do owned[2 * index - 1], owned[2 * index] = site, worker end
call_with('HSET', owners, owned)
return {sites, redis.call('HMGET', jobs, unpack(sites)), redis.call('HMGET', orders, unpack(sites))}

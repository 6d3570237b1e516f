if redis.call('HGET', workers, '') ~= epoch then return EMPTIED end
write_lease({step = 0, expires = now() + section()[1], held = 0})

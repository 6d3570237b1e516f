remove_workers({[worker] = true})

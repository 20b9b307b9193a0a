/** A pool of Redis connections behind the Jedis API. It needs Jedis 8. Start at {@link io.millpond.redis.RedisPool}. */
@NullMarked
package io.millpond.redis;

import org.jspecify.annotations.NullMarked;

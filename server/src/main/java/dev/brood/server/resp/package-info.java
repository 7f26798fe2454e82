/** Internal: requests and replies in the Redis serialization protocol. */
package dev.brood.server.resp;

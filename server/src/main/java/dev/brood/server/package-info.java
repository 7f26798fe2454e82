/**
 * A server for RedisBloom's CF.* and BF.* commands. {@link dev.brood.server.BroodServer} and {@link
 * dev.brood.server.ServerOptions} are its API; the packages below this one are internal.
 */
package dev.brood.server;

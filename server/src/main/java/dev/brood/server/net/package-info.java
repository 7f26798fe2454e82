/**
 * Internal: the ports, TLS and connections, on Netty. A {@link dev.brood.server.net.Connection}
 * feeds requests to its session, and holds each reply until the log has what the reply tells of.
 */
package dev.brood.server.net;

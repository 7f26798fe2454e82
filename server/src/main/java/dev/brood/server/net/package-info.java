/** Internal: the server's ports and connections. */
package dev.brood.server.net;

package dev.brood.server;

import dev.brood.server.net.Host;
import java.io.Closeable;
import java.io.IOException;

/**
 * Keeps a server's keys on several machines. Only {@code dev.brood.group.Members}, in the library
 * brood-group, implements it.
 */
public interface Group {
  /**
   * Internal: takes over the server's directory, and gives its engine a keyspace before it returns.
   * The result is closed, from another thread than the event loop, once the clients have gone.
   */
  Closeable join(Host host) throws IOException;
}

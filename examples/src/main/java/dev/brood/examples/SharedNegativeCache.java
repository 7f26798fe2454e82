package dev.brood.examples;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisException;

/** One instance of a service whose instances share a table, and a filter on a Brood server. */
record SharedNegativeCache(UserTable table, UnifiedJedis server) {
  private static final int BATCH = 1_000;

  // snippet-start: shared
  static final String FILTER = "users";

  /** Items that mark the filter as filled. There are four, as one might be a false positive. */
  static final String[] FILLED = {"filled 1", "filled 2", "filled 3", "filled 4"};

  void put(String email, String name) throws SQLException {
    server.cfAddNx(FILTER, email); // first, so that a failure leaves no row that the filter lacks
    table.insert(email, name);
    server.cfAddNx(FILTER, email); // after the commit, in case the filter was replaced meanwhile
  }

  Optional<String> get(String email) throws SQLException {
    return isCertainlyAbsent(email) ? Optional.empty() : table.lookup(email);
  }

  boolean isCertainlyAbsent(String email) {
    try {
      return server
          .cfMExists(FILTER, email, FILLED[0], FILLED[1], FILLED[2], FILLED[3])
          .equals(List.of(false, true, true, true, true));
    } catch (JedisException serverIsDown) {
      return false;
    }
  }

  /** Run by one instance at a time: at first, and now and then to drop deleted users. */
  void fill() throws SQLException {
    server.del(FILTER);
    List<String> batch = new ArrayList<>();
    table.scan(
        email -> {
          batch.add(email);
          if (batch.size() == BATCH) {
            addAll(batch);
          }
        });
    batch.addAll(List.of(FILLED));
    addAll(batch);
  }

  private void addAll(List<String> batch) {
    server.cfInsertNx(FILTER, batch.toArray(String[]::new));
    batch.clear();
  }
  // snippet-end: shared
}

package dev.brood.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.brood.guard.Guard;
import dev.brood.guard.GuardStats;
import java.sql.SQLException;
import java.util.Optional;
import org.h2.jdbcx.JdbcConnectionPool;

/** A sign-up form asks whether addresses are taken. Few are, so a guard spares the database. */
public final class NegativeCache {
  private NegativeCache() {}

  public static void main(String[] arguments) throws SQLException {
    JdbcConnectionPool database = JdbcConnectionPool.create("jdbc:h2:mem:sign-up", "", "");
    try {
      UserTable table = new UserTable(database);
      table.update("CREATE TABLE users (email VARCHAR PRIMARY KEY, name VARCHAR)");
      table.update(
          "INSERT INTO users SELECT x || '@example.org', 'User ' || x FROM SYSTEM_RANGE(1, 5000)");
      serve(table);
    } finally {
      database.dispose();
    }
  }

  private static void serve(UserTable table) throws SQLException {
    // snippet-start: guard
    var users = Guard.create(table, (String email) -> email.getBytes(UTF_8), 0.001);
    users.rebuild(); // until this ends, every lookup goes to the table

    users.put("alice@example.org", "Alice");
    Optional<String> name = users.get("alice@example.org"); // asks the table
    users.delete("alice@example.org");
    users.get("alice@example.org"); // almost certainly does not
    // snippet-end: guard

    int taken = 0;
    for (int i = 1; i <= 100_000; i++) {
      taken += users.get(i + "@example.org").isPresent() ? 1 : 0;
    }
    GuardStats stats = users.stats();
    System.out.println("Found " + name.orElseThrow() + " and " + taken + " other users.");
    System.out.println("Saved " + stats.skippedLookups() + " of 100002 queries.");
  }
}

package dev.brood.examples;

import dev.brood.KeyEncoder;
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
      table.create(5_000);
      serve(table);
    } finally {
      database.dispose();
    }
  }

  private static void serve(UserTable table) throws SQLException {
    // snippet-start: guard
    Guard<String, String, SQLException> users = Guard.create(table, KeyEncoder.text(), 0.001);
    users.rebuild(); // until this ends, every lookup goes to the table

    users.put("alice@example.org", "Alice");
    Optional<String> name = users.get("alice@example.org"); // asks the table
    users.get("nobody@example.org"); // almost certainly does not
    users.delete("alice@example.org");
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

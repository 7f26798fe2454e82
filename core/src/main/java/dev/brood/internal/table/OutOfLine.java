package dev.brood.internal.table;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.LongPredicate;

/**
 * Calls a filter's general lookup in a way that C2 cannot inline. Inlined, as it is once a JVM has
 * used filters of several shapes, it makes the usual lookup too large to be inlined in turn, and
 * the instructions of that call leave room for fewer cache misses in flight: 10% slower at 50M
 * keys.
 */
public final class OutOfLine {
  /** Not final: C2 sees through a constant handle. */
  @SuppressWarnings("FieldCanBeFinal")
  private static MethodHandle test;

  static {
    try {
      MethodType type = MethodType.methodType(boolean.class, long.class);
      test = MethodHandles.publicLookup().findVirtual(LongPredicate.class, "test", type);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private OutOfLine() {}

  public static boolean test(LongPredicate lookup, long hash) {
    try {
      return (boolean) test.invokeExact(lookup, hash);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("a lookup throws no checked exception", e);
    }
  }
}

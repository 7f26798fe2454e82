package dev.brood.internal.jit;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.LongPredicate;

/**
 * Calls a filter's general lookup in a way that C2 cannot inline. Inlined, as it is once a JVM has
 * used filters of several shapes, it lengthens the usual path, which leaves room for fewer cache
 * misses in flight: at 50M keys, lookups are then 10% slower.
 */
@SuppressWarnings("FieldCanBeFinal") // C2 sees through a constant handle.
public final class OutOfLine {
  private static MethodHandle test;

  static {
    try {
      test =
          MethodHandles.publicLookup()
              .findVirtual(
                  LongPredicate.class, "test", MethodType.methodType(boolean.class, long.class));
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
      throw new IllegalStateException("a predicate threw a checked exception", e);
    }
  }
}

package dev.brood.internal.jit;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;

/**
 * Calls a filter's general lookup or add in a way that C2 cannot inline. Inlined, as they are once
 * a JVM has used filters of several shapes, they lengthen the usual path, which leaves room for
 * fewer cache misses in flight: at 50M keys, lookups are then 10% slower and adds up to 20%.
 */
@SuppressWarnings("FieldCanBeFinal") // C2 sees through a constant handle.
public final class OutOfLine {
  private static MethodHandle test = handle(LongPredicate.class, "test", boolean.class);
  private static MethodHandle apply = handle(LongFunction.class, "apply", Object.class);

  private OutOfLine() {}

  public static boolean test(LongPredicate lookup, long hash) {
    try {
      return (boolean) test.invokeExact(lookup, hash);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  @SuppressWarnings("unchecked")
  public static <T> T apply(LongFunction<T> add, long hash) {
    try {
      return (T) apply.invokeExact(add, hash);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Neither interface declares a checked exception. */
  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return (RuntimeException) thrown;
  }

  private static MethodHandle handle(Class<?> type, String name, Class<?> result) {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(type, name, MethodType.methodType(result, long.class));
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }
}

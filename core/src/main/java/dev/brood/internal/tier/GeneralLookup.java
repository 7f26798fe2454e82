package dev.brood.internal.tier;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Calls {@link Tiers#contains} in a way that C2 cannot inline. Inlined, as it is once a JVM has
 * used any grown filter, it makes the usual lookup too large to be inlined in turn, and the
 * instructions of that call leave room for fewer cache misses in flight: 10% slower at 50M keys.
 */
final class GeneralLookup {
  /** Not final: C2 sees through a constant handle. */
  @SuppressWarnings("FieldCanBeFinal")
  private static MethodHandle contains;

  static {
    try {
      contains =
          MethodHandles.lookup()
              .findVirtual(
                  Tiers.class, "contains", MethodType.methodType(boolean.class, long.class));
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private GeneralLookup() {}

  static boolean contains(Tiers tiers, long hash) {
    try {
      return (boolean) contains.invokeExact(tiers, hash);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("a lookup throws no checked exception", e);
    }
  }
}

package dev.brood.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Funnel;
import com.google.common.hash.PrimitiveSink;
import org.jspecify.annotations.Nullable;

/** Does what Guava's funnels for longs and for text do, so that one filter can hold both. */
enum KeyFunnel implements Funnel<Object> {
  INSTANCE;

  @Override
  public void funnel(@Nullable Object key, PrimitiveSink sink) {
    if (key instanceof Long number) {
      sink.putLong(number);
    } else {
      sink.putString(String.valueOf(key), UTF_8);
    }
  }
}

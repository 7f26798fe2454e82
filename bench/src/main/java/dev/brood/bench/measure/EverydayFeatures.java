package dev.brood.bench.measure;

import static dev.brood.bench.contender.Contender.RATE;
import static dev.brood.bench.measure.Task.CHUNK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import dev.brood.CuckooFilter;
import dev.brood.KeyEncoder;
import dev.brood.TypedFilter;
import dev.brood.bench.measure.Feature.TimedWork;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The calls of a program that moves from Guava, each beside Guava's own. */
final class EverydayFeatures {
  private static final int COPIES = 4;

  private final int keys;
  private final Supplier<String[]> distinct;
  private final Supplier<String[]> repeated;

  private record Purchase(String customer, long number) {
    static final Funnel<Purchase> FUNNEL =
        (order, sink) ->
            sink.putString(requireNonNull(order).customer, UTF_8).putLong(order.number);

    static Purchase of(long key) {
      return new Purchase("customer-" + (key >>> 44), key & 0xFFFFFFFL);
    }
  }

  EverydayFeatures(int keys) {
    this.keys = keys;
    distinct = Suppliers.memoize(() -> texts(1));
    repeated = Suppliers.memoize(() -> texts(COPIES));
  }

  List<Feature> all() {
    return List.of(
        new Feature(
            "fields-lookup",
            keys,
            new TimedWork("a lookup through `KeyEncoder.fields`, half stored", CHUNK, this::lookUp),
            new TimedWork("Guava's, through a funnel", CHUNK, this::guavaLookUp)),
        new Feature(
            "add-no-estimate",
            keys,
            new TimedWork(
                "adding texts one by one with no estimate",
                keys,
                () -> add(() -> CuckooFilter.builder().build(), distinct.get())),
            new TimedWork("Guava's, with an estimate", keys, () -> guavaAdd(distinct.get()))),
        new Feature(
            "add-repeats",
            keys,
            new TimedWork(
                "adding texts one by one, each four times",
                COPIES * keys,
                () -> add(() -> CuckooFilter.create(keys, RATE), repeated.get())),
            new TimedWork("Guava's", COPIES * keys, () -> guavaAdd(repeated.get()))),
        roundTrip());
  }

  Feature roundTrip() {
    return new Feature(
        "to-bytes-and-back",
        keys,
        new TimedWork("`toByteArray` and `fromByteArray`", keys, this::toBytesAndBack),
        new TimedWork("Guava's `writeTo` and `readFrom`", keys, this::guavaToBytesAndBack));
  }

  private Task lookUp() {
    TypedFilter<Purchase> filter =
        TypedFilter.of(
            KeyEncoder.fields(Purchase::customer, Purchase::number),
            CuckooFilter.create(keys, RATE));
    storedOrders().forEach(filter::add);
    return onDrawnOrders(
        orders -> {
          long found = 0;
          for (Purchase order : orders) {
            found += filter.mightContain(order) ? 1 : 0;
          }
          return found;
        });
  }

  private Task guavaLookUp() {
    BloomFilter<Purchase> filter = BloomFilter.create(Purchase.FUNNEL, keys, RATE);
    storedOrders().forEach(filter::put);
    return onDrawnOrders(
        orders -> {
          long found = 0;
          for (Purchase order : orders) {
            found += filter.mightContain(order) ? 1 : 0;
          }
          return found;
        });
  }

  private static Task add(Supplier<CuckooFilter> empty, String[] texts) {
    return Task.changing(
        empty,
        filter -> {
          for (String text : texts) {
            filter.add(text);
          }
        });
  }

  private Task guavaAdd(String[] texts) {
    return Task.changing(
        () -> BloomFilter.create(Funnels.stringFunnel(UTF_8), keys, RATE),
        filter -> {
          for (String text : texts) {
            filter.put(text);
          }
        });
  }

  private Task toBytesAndBack() {
    CuckooFilter filter =
        FilterFeatures.with(CuckooFilter.create(keys, RATE), Keys.consecutive(new long[keys], 0));
    return Task.making(() -> CuckooFilter.fromByteArray(filter.toByteArray()));
  }

  private Task guavaToBytesAndBack() {
    BloomFilter<Long> filter = BloomFilter.create(Funnels.longFunnel(), keys, RATE);
    LongStream.range(0, keys).map(Keys::key).forEach(filter::put);
    return Task.making(
        () -> {
          ByteArrayOutputStream out = new ByteArrayOutputStream();
          filter.writeTo(out);
          return BloomFilter.readFrom(
              new ByteArrayInputStream(out.toByteArray()), Funnels.longFunnel());
        });
  }

  private Stream<Purchase> storedOrders() {
    return LongStream.range(0, keys).map(Keys::key).mapToObj(Purchase::of);
  }

  private Task onDrawnOrders(ToLongFunction<Purchase[]> timed) {
    SplittableRandom random = new SplittableRandom();
    long[] drawn = new long[CHUNK];
    Purchase[] orders = new Purchase[CHUNK];
    return Task.reading(
        () -> {
          Keys.draw(drawn, random, 0.5, 0, keys);
          Arrays.setAll(orders, i -> Purchase.of(drawn[i]));
        },
        () -> timed.applyAsLong(orders));
  }

  /** In a random order. Each copy is a string of its own, as if it had just been read. */
  private String[] texts(int copies) {
    Integer[] numbers = IntStream.range(0, copies * keys).boxed().toArray(Integer[]::new);
    Collections.shuffle(Arrays.asList(numbers), new Random(1));
    byte[] spelling = new byte[Keys.TEXT_LENGTH];
    return Stream.of(numbers)
        .map(number -> Keys.text(Keys.key(number % keys), spelling))
        .toArray(String[]::new);
  }
}

package dev.brood.bench.measure;

import static dev.brood.bench.contender.Contender.RATE;

import com.google.common.base.Suppliers;
import dev.brood.CuckooFilter;
import dev.brood.bench.contender.Contender;
import dev.brood.bench.measure.Feature.TimedWork;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.fastfilter.bloom.BlockedBloom;

/** Making a filter from an array of keys, beside the fastest builder that we know. */
final class BuildFeatures {
  private final int keys;
  private final Supplier<long[]> all;

  BuildFeatures(int keys) {
    this.keys = keys;
    all = Suppliers.memoize(() -> Keys.consecutive(new long[keys], 0));
  }

  List<Feature> all() {
    return List.of(
        feature("build-two-cores", "two cores", () -> build(RATE)),
        feature("build-one-core", "one core", () -> alone(build(RATE))),
        feature("build-one-core-1e-6", "one core, rate 1e-6", () -> alone(build(1e-6))),
        feature("build-one-core-1e-10", "one core, rate 1e-10", () -> alone(build(1e-10))));
  }

  private Task build(double rate) {
    long[] stored = all.get();
    return Task.making(() -> FilterFeatures.with(CuckooFilter.create(keys, rate), stored));
  }

  private Task bloom() {
    long[] stored = all.get();
    return Task.making(() -> BlockedBloom.construct(stored, Contender.BLOCKED_BLOOM_BITS));
  }

  /** Keeps the common pool's threads waiting, so that the caller does all of the work. */
  private static Task alone(Task task) {
    int helpers = ForkJoinPool.getCommonPoolParallelism();
    Semaphore waiting = new Semaphore(0);
    Semaphore done = new Semaphore(0);
    Runnable idle =
        () -> {
          waiting.release();
          done.acquireUninterruptibly();
        };
    Runnable occupy =
        () -> {
          for (int helper = 0; helper < helpers; helper++) {
            ForkJoinPool.commonPool().execute(idle);
          }
          waiting.acquireUninterruptibly(helpers);
        };
    return new Task(occupy, task.timed(), () -> done.release(helpers));
  }

  private Feature feature(String id, String how, Supplier<Task> setUp) {
    return new Feature(
        id,
        keys,
        new TimedWork("`create` and `addAll`, " + how, keys, setUp),
        new TimedWork("FastFilter's `BlockedBloom.construct`", keys, this::bloom));
  }
}

package dev.brood.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** Each {@link Race} with single and with batch lookups. The result is the number of misses. */
@Outcome(id = "0", expect = ACCEPTABLE, desc = "every stored key was found")
@Outcome(expect = FORBIDDEN, desc = "a stored key was missed")
public final class Lookups {
  private Lookups() {}

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class RelocationSingle {
    private final Race race = Race.relocation();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedOneByOne();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class RelocationBatch {
    private final Race race = Race.relocation();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedInBatches();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class ResizeSingle {
    private final Race race = Race.resize();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedOneByOne();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class ResizeBatch {
    private final Race race = Race.resize();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedInBatches();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class TierOpeningSingle {
    private final Race race = Race.tierOpening();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedOneByOne();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class TierOpeningBatch {
    private final Race race = Race.tierOpening();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedInBatches();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class MoveToOlderTierSingle {
    private final Race race = Race.moveToOlderTier();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedOneByOne();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class MoveToOlderTierBatch {
    private final Race race = Race.moveToOlderTier();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedInBatches();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class WindowSweepSingle {
    private final Race race = Race.windowSweep();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedOneByOne();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class WindowSweepBatch {
    private final Race race = Race.windowSweep();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedInBatches();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class BucketWalkSingle {
    private final Race race = Race.bucketWalk();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedOneByOne();
    }
  }

  @JCStressTest
  @JCStressMeta(Lookups.class)
  @State
  public static class BucketWalkBatch {
    private final Race race = Race.bucketWalk();

    @Actor
    public void writer() {
      race.write().run();
    }

    @Actor
    public void reader(I_Result missed) {
      missed.r1 = race.missedInBatches();
    }
  }
}

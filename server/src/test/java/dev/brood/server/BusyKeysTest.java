package dev.brood.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.server.command.Commands;
import dev.brood.server.resp.ProtocolException;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.resp.RequestParser;
import dev.brood.server.session.Engine;
import dev.brood.server.session.Policy;
import dev.brood.server.session.ServerLimits;
import dev.brood.server.session.Session;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.Storage;
import dev.brood.server.testing.Wire;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who waits while a worker has a large filter. The test decides when the workers run. */
class BusyKeysTest {
  private static final int LIMIT = 1 << 28;
  private static final int MANY = 100_000;

  private final Queue<Runnable> loop = new ArrayDeque<>();
  private final Queue<Runnable> workers = new ArrayDeque<>();
  private final Engine engine =
      new Engine(
          new Policy(0.001, 0.01, true, new ServerLimits(LIMIT, 9, 9, LIMIT, 9, LIMIT, LIMIT)),
          loop::add,
          loop::add,
          workers::add,
          notice -> {});

  @BeforeEach
  void open() {
    engine.open(new Keyspace(), Storage.NONE);
    Commands.register(engine);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " WINDOW 3600"})
  void aPinnedFilterIsNeverCopiedAndOnlyWritesThatOutgrowItsBacklogWait(String window) {
    reserve("BF.RESERVE k 1e-12 2000000" + window);
    DirectClient dumper = new DirectClient("DUMP k");
    assertThat(new DirectClient("BF.ADD k a", "BF.EXISTS k a").replies()).isEqualTo(":1 :1");
    DirectClient bulk = new DirectClient("BF.MADD k " + numbers(), "BF.EXISTS k 0");
    DirectClient transaction =
        new DirectClient("MULTI", "BF.ADD other b", "BF.MADD k " + numbers(), "EXEC");
    DirectClient secondDumper = new DirectClient("DUMP k");
    runLoop();

    assertThat(bulk.replies() + secondDumper.replies()).isEmpty();
    assertThat(transaction.replies()).isEqualTo("+OK +QUEUED +QUEUED");
    assertThat(new DirectClient("BF.ADD other a", "BF.EXISTS other b").replies())
        .isEqualTo(":1 :0");
    assertThat(engine.keyspace.prepareToPinAll()).isFalse();

    runAll();
    assertThat(engine.keyspace.prepareToPinAll()).isTrue();
    runAll();
    assertThat(bulk.replies()).isEqualTo("*" + MANY + " :1".repeat(MANY + 1));
    assertThat(transaction.replies()).isEqualTo("*2 :1 *" + MANY + " :0".repeat(MANY));
    assertThat(List.of(dumper, secondDumper)).allMatch(client -> client.replies().contains("BEND"));
    assertThat(new DirectClient("BF.CARD k").replies()).isEqualTo(":" + (MANY + 1));
  }

  @Test
  void onlyWritesAndCountsOfItsOwnKeyWaitForACompaction() {
    reserve("CF.RESERVE k 2000000 ERROR 1e-12");
    DirectClient compactor = new DirectClient("CF.ADD k a", "CF.COMPACT k");
    DirectClient writer = new DirectClient("CF.ADD k a", "CF.ADD k b", "CF.DEL k b");
    DirectClient counter = new DirectClient("CF.COUNT k a");
    runLoop();
    assertThat(writer.replies() + counter.replies()).isEmpty();
    assertThat(new DirectClient("CF.EXISTS k a", "CF.ADD other a").replies()).isEqualTo(":1 :1");

    runAll();
    assertThat(compactor.replies()).isEqualTo(":1 +OK");
    assertThat(writer.replies()).isEqualTo(":1 :1 :1");
    assertThat(counter.replies()).isIn(":1", ":2");
    assertThat(engine.keyspace.sizeInBytes()).isLessThan(1 << 20);
  }

  @Test
  void aTransactionThatMeetsABusyKeyHalfWayStillRunsWhole() {
    reserve("CF.RESERVE k 2000000 ERROR 1e-12");
    DirectClient compactor = new DirectClient("CF.COMPACT k");
    DirectClient client = new DirectClient("SELECT 1", "MULTI", "SELECT 0", "CF.ADD k a", "EXEC");
    assertThat(client.replies()).endsWith("*2 +OK :1");
    runAll();
    assertThat(compactor.replies()).isEqualTo("+OK");
  }

  private void reserve(String command) {
    DirectClient client = new DirectClient(command);
    runAll();
    assertThat(client.replies()).isEqualTo("+OK");
  }

  private static String numbers() {
    return IntStream.range(0, MANY).mapToObj(Integer::toString).collect(Collectors.joining(" "));
  }

  /** A waiting client keeps the loop turning, so this gives it a number of turns. */
  private void runLoop() {
    engine.maintain();
    for (int turn = 0; turn < 100 && !loop.isEmpty(); turn++) {
      loop.remove().run();
    }
  }

  private void runAll() {
    do {
      while (!workers.isEmpty()) {
        workers.remove().run();
      }
      runLoop();
      runLoop();
    } while (!workers.isEmpty());
  }

  /** Sends its commands at once, as a connection would give them to its session. */
  private final class DirectClient implements Session.Link {
    private final RequestParser parser = new RequestParser();
    private final Replies out = new Replies(new UnpooledByteBufAllocator(false));
    private final Session session = new Session(engine, out, this);

    DirectClient(String... commands) {
      for (String command : commands) {
        parser.feed(
            Unpooled.copiedBuffer(Wire.encode(List.of(command.split(" ", -1))), ISO_8859_1));
      }
      resume();
    }

    /** Those since the last call. */
    String replies() {
      return out.take().toString(ISO_8859_1).replace("\r\n", " ").strip();
    }

    @Override
    public void resume() {
      engine.readClock();
      try {
        for (Request next; !session.isWaiting() && (next = parser.next(LIMIT)) != null; ) {
          session.execute(next, parser);
        }
      } catch (ProtocolException e) {
        throw new AssertionError(e);
      }
    }

    @Override
    public Session.Socket socket() {
      throw new AssertionError();
    }

    @Override
    public long replyRoom() {
      return LIMIT;
    }

    @Override
    public void end(String error) {
      throw new AssertionError(error);
    }
  }
}

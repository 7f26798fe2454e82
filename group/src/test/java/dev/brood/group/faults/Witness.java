package dev.brood.group.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Asks one member, whatever its role, for adds that have just been acknowledged. It never gives up
 * on a reply, so a paused or cut-off leader must answer questions that its successor's writes have
 * overtaken.
 */
final class Witness {
  final AtomicLong found = new AtomicLong();
  final AtomicLong refused = new AtomicLong();

  private final MemberProcess member;
  private final List<KeyModel> keys;

  Witness(MemberProcess member, List<KeyModel> keys) {
    this.member = member;
    this.keys = keys;
    RunThreads.start(this::run);
  }

  /** A new connection for each question, so that none waits behind an earlier one. */
  private void run() throws InterruptedException {
    for (int round = 0; ; round++) {
      Thread.sleep(100);
      KeyModel key = keys.get(round % keys.size());
      int item = key.newest;
      if (item >= 0) {
        RunThreads.start(() -> ask(key.key, item));
      }
    }
  }

  private void ask(String key, int item) {
    try (Socket socket = member.socket()) {
      socket.getOutputStream().write(("CF.EXISTS " + key + " " + item + "\r\n").getBytes(UTF_8));
      String reply =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
      RunThreads.check(!":0".equals(reply), member.name + " says that " + key + " lacks " + item);
      (":1".equals(reply) ? found : refused).incrementAndGet();
    } catch (IOException down) {
      refused.incrementAndGet();
    }
  }
}

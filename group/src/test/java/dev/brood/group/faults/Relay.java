package dev.brood.group.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Passes a port on to a member. Like a broken network, it can hold bytes back without a word, and
 * delivers them late.
 */
final class Relay {
  /** Each request between members names its sender first. */
  private static final Pattern SENDER = Pattern.compile("127\\.0\\.0\\.1:(\\d+)/");

  private final ServerSocket listener;
  private final int target;
  private final Predicate<Integer> isCut;

  /** The test takes the port of the member at the other end, or 0 while that is not known. */
  Relay(int port, int target, Predicate<Integer> isCut) throws IOException {
    this.target = target;
    this.isCut = isCut;
    listener = new ServerSocket(port, 200, InetAddress.getLoopbackAddress());
    RunThreads.start(this::accept);
  }

  /** Refuses new connections, as the port of a dead member does. */
  void close() throws IOException {
    listener.close();
  }

  private void accept() throws IOException {
    try {
      while (true) {
        connect(listener.accept());
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw e;
      }
    }
  }

  private void connect(Socket caller) throws IOException {
    try {
      Socket member = new Socket(InetAddress.getLoopbackAddress(), target);
      AtomicInteger sender = new AtomicInteger();
      RunThreads.start(() -> pump(caller, member, sender));
      RunThreads.start(() -> pump(member, caller, sender));
    } catch (IOException down) {
      caller.close();
    }
  }

  private void pump(Socket from, Socket to, AtomicInteger sender) throws InterruptedException {
    byte[] buffer = new byte[64 << 10];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int read; (read = from.getInputStream().read(buffer)) > 0; ) {
        if (sender.get() == 0) {
          Matcher named = SENDER.matcher(new String(buffer, 0, Math.min(read, 999), ISO_8859_1));
          if (named.find()) {
            sender.compareAndSet(0, Integer.parseInt(named.group(1)));
          }
        }
        while (isCut.test(sender.get())) {
          Thread.sleep(20);
        }
        to.getOutputStream().write(buffer, 0, read);
      }
    } catch (IOException closed) {
      // Each end has now been told.
    }
  }
}

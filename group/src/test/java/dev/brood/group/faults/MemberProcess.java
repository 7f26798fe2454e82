package dev.brood.group.faults;

import dev.brood.group.testing.FreePorts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

/** One {@code brood serve}, which the others and the clients reach through relays. */
final class MemberProcess {
  /** The port in the list of members. */
  final int port = FreePorts.take();

  final String name;
  volatile boolean cutOff;

  private final int ownPort = FreePorts.take();
  private final Path work;
  private final List<MemberProcess> group;
  private final List<Relay> relays = new ArrayList<>();
  private volatile Process process;

  MemberProcess(String name, Path work, List<MemberProcess> group) {
    this.name = name;
    this.work = work;
    this.group = group;
    Runtime.getRuntime().addShutdownHook(new Thread(this::destroy));
  }

  void start() throws IOException {
    String members = group.stream().map(MemberProcess::address).collect(Collectors.joining(","));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // These make a start cheap, and the run has hundreds.
    command.addAll(List.of("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-jar", "brood.jar", "serve", "--port", "" + ownPort, "--dir", name));
    command.addAll(List.of("--members", members, "--member", address()));
    Process started =
        new ProcessBuilder(command)
            .directory(work.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(work.resolve(name + ".log").toFile()))
            .start();
    process = started;
    RunThreads.start(
        () -> {
          while (started.isAlive() && !openRelays(started)) {
            Thread.sleep(50);
          }
          int status = started.waitFor();
          RunThreads.check(process != started, name + " ended by itself, with status " + status);
        });
  }

  void kill() throws IOException, InterruptedException {
    release().destroyForcibly().waitFor();
  }

  /** As an upgrade does. */
  void stop() throws IOException, InterruptedException {
    Process running = release();
    running.destroy();
    boolean ended = running.waitFor(2, TimeUnit.MINUTES);
    running.destroyForcibly();
    RunThreads.check(ended && running.exitValue() == 0, name + " did not stop cleanly");
  }

  void signal(String signal) throws IOException, InterruptedException {
    new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()).start().waitFor();
  }

  void wipe() throws IOException {
    try (Stream<Path> files = Files.walk(work.resolve(name))) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }

  long directoryBytes() throws IOException {
    try (Stream<Path> files = Files.walk(work.resolve(name))) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    } catch (UncheckedIOException changedMeanwhile) {
      return 0;
    }
  }

  Jedis connect(int timeoutMillis) {
    return new Jedis("127.0.0.1", ownPort, timeoutMillis);
  }

  Socket socket() throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), ownPort);
  }

  /** Null if it gives an error, or does not answer in time. */
  Object ask(int timeoutMillis, String command) {
    try (Jedis jedis = connect(timeoutMillis)) {
      return jedis.getConnection().executeCommand(JedisClient.arguments(command));
    } catch (JedisException e) {
      return null;
    }
  }

  private String address() {
    return "127.0.0.1:" + port;
  }

  /** Returns false if the member does not listen yet. */
  private synchronized boolean openRelays(Process started) throws IOException {
    try {
      socket().close();
    } catch (IOException notYet) {
      return false;
    }
    if (process == started) {
      relays.add(new Relay(port, ownPort, sender -> false));
      relays.add(
          new Relay(
              port + FreePorts.PEER_OFFSET,
              ownPort + FreePorts.PEER_OFFSET,
              sender ->
                  cutOff
                      || group.stream().anyMatch(other -> other.cutOff && other.port == sender)));
    }
    return true;
  }

  /** Returns the process, which is now expected to end. */
  private synchronized Process release() throws IOException {
    for (Relay relay : relays) {
      relay.close();
    }
    relays.clear();
    Process running = process;
    process = null;
    return running;
  }

  private void destroy() {
    Process running = process;
    process = null;
    if (running != null) {
      running.destroyForcibly();
    }
  }
}

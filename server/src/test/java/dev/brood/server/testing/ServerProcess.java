package dev.brood.server.testing;

import dev.brood.server.BroodServer;
import dev.brood.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A server in a JVM of its own, which a test can kill, or start with a small heap or disk. */
public final class ServerProcess implements AutoCloseable {
  public final int port;
  private final Process process;

  public ServerProcess(Path directory, String fsync, String heap, String... wrapper)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(wrapper));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx" + heap, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), getClass().getName()));
    command.addAll(List.of(directory.toString(), fsync));
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    String line = process.inputReader().readLine();
    if (line == null || !line.matches("\\d+")) {
      close();
      throw new IOException(line);
    }
    port = Integer.parseInt(line);
  }

  /** Serves until it is killed or the test's JVM ends. */
  public static void main(String[] args) {
    ServerOptions options = new ServerOptions().port(0).directory(Path.of(args[0]));
    try (BroodServer server =
        BroodServer.start(args[1].equals("everysec") ? options.fsyncEverySecond() : options)) {
      System.out.println(server.address().getPort());
      System.in.readAllBytes();
    } catch (IOException e) {
      System.out.println(e.getMessage());
    }
  }

  /** Kills it, as {@code kill -9} does. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

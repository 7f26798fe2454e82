package dev.brood.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a class in a JVM of its own, for tests that need a small heap or another locale. */
public final class ChildJvm {
  private ChildJvm() {}

  /** Runs {@code main} on the tests' class path, requires exit code 0, and returns the output. */
  public static String run(List<String> jvmOptions, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    Path log = Files.createTempFile("brood-child", ".log");
    Process child =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = child.waitFor(10, TimeUnit.MINUTES);
      String output = new String(Files.readAllBytes(log), UTF_8);
      assertThat(ended && child.exitValue() == 0).as("%s succeeds:%n%s", main, output).isTrue();
      return output.strip();
    } finally {
      child.destroyForcibly();
      Files.delete(log);
    }
  }
}

package dev.brood.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder laid out as the manual is, with pages in results/ and charts in images/. */
public record Output(Path folder) {
  /** Ends the name of a file that depends on the JDK. */
  public static final String JDK = "-jdk" + Runtime.version().feature();

  /** Prints the page and saves it. */
  public void write(String name, Page page) throws IOException {
    Path file = Files.createDirectories(folder.resolve("results")).resolve(name + JDK + ".md");
    Files.writeString(file, page.toString());
    System.out.print(page);
    System.err.println("wrote " + file);
  }

  /** Saves the chart and shows it on the page. */
  public void draw(Page page, String description, String name, String svg) throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("images")).resolve(name + ".svg"), svg);
    page.image(description, name + ".svg");
  }
}

package dev.brood.charts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class ChartTest {
  @Test
  void ticksAreRoundAndSpanTheData() {
    assertThat(ticks(Axis.linear(""), 9.6, 21)).isEqualTo("8 10 12 14 16 18 20 22");
    assertThat(ticks(Axis.linear("").fromZero().percent(), 0.5, 0.97))
        .isEqualTo("0% 20% 40% 60% 80% 100%");
    assertThat(ticks(Axis.log(""), 1000, 1.6e7)).isEqualTo("1k 10k 100k 1M 10M 100M");
    assertThat(ticks(Axis.log(""), 3, 70)).isEqualTo("2 5 10 20 50 100");
    assertThat(ticks(Axis.log("").percent(), 1e-6, 0.01)).isEqualTo("1e-6 0.001% 0.01% 0.1% 1%");
  }

  @Test
  void aLogAxisSpacesDecadesEvenly() {
    Scale scale = Scale.fit(Axis.log(""), DoubleStream.of(1, 1e4).summaryStatistics(), 400, 0);
    assertThat(scale.pixel(10)).isCloseTo(300, within(1e-9));
  }

  @Test
  void textStaysText() throws Exception {
    String text = "<script>a & 'b' %s</script>";
    Chart chart = new Chart(text, Axis.linear(text), Axis.linear("bell\u0007"));
    chart.scatter(text, List.of(new Point(1, 1, text)));
    assertThat(elements(chart, "text").stream().map(Element::getTextContent))
        .contains("bell ")
        .filteredOn(text::equals)
        .hasSize(4);
  }

  @Test
  void pointsThatCannotBeShownAreLeftOut() throws Exception {
    Chart chart = new Chart("", Axis.log(""), Axis.linear(""));
    assertThat(chart.toSvg()).doesNotContain("NaN");
    chart.scatter("", List.of(new Point(0, 1), new Point(1, Double.NaN), new Point(5, 0)));
    assertThat(elements(chart, "circle")).hasSize(1);
    assertThat(chart.toSvg()).doesNotContain("NaN", "Infinity");
  }

  @Test
  void labelsOfOneSpotGetPlacesOfTheirOwn() throws Exception {
    Chart chart = new Chart("", Axis.linear(""), Axis.linear(""));
    chart.scatter("", IntStream.range(0, 5).mapToObj(i -> new Point(1, 1, "same")).toList());
    assertThat(elements(chart, "text"))
        .filteredOn(text -> text.getTextContent().equals("same"))
        .map(text -> text.getAttribute("x") + " " + text.getAttribute("y"))
        .hasSize(5)
        .doesNotHaveDuplicates();
  }

  private static String ticks(Axis axis, double min, double max) {
    Scale scale = Scale.fit(axis, DoubleStream.of(min, max).summaryStatistics(), 0, 1);
    return String.join(" ", scale.ticks().stream().map(axis.format()::apply).toList());
  }

  private static List<Element> elements(Chart chart, String name) throws Exception {
    NodeList nodes =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(chart.toSvg().getBytes(UTF_8)))
            .getElementsByTagName(name);
    return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i)).toList();
  }
}

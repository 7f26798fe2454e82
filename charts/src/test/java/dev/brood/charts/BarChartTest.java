package dev.brood.charts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class BarChartTest {
  @Test
  void barsAreProportionalWithinAPanelAndLabelsStayText() {
    BarChart chart = new BarChart("title", "subtitle", List.of("speed", "size"));
    chart.add(new BarChart.Row("a<b", "", true, List.of(40.0, 0.0)));
    chart.add(new BarChart.Row("c", "d&e", false, List.of(10.0, 3.0)));
    String svg = chart.toSvg();

    assertThat(Pattern.compile("<rect x=.* width='([0-9.]+)'").matcher(svg).results())
        .map(bar -> bar.group(1))
        .containsExactly("236.0", "59.0", "0.0", "236.0");
    assertThat(svg).contains(">a&lt;b<", ">d&amp;e<", ">40.0<", ">3.0<");
  }
}

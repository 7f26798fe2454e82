/** Charts of lines and labelled marks, drawn as SVG. Start at {@link dev.brood.charts.Chart}. */
package dev.brood.charts;

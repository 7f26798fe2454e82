package dev.brood.cli.input;

import org.apache.commons.csv.CSVFormat;

/**
 * How a table is written.
 *
 * @param titleLines the lines above its first row
 * @param keyColumn counted from 0
 */
record TableLayout(CSVFormat format, int titleLines, boolean hasHeader, int keyColumn) {}

/** How keys are made, filters are filled and work is timed. */
package dev.brood.bench.measure;

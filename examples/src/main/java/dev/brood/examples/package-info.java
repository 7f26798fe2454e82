/** Small programs that the manual quotes and the tests run. */
package dev.brood.examples;

/** The filters under measurement, Brood's and its peers, behind one interface. */
package dev.brood.bench.contender;

package dev.holdfire.it.chaos;

import java.util.List;
import java.util.Locale;

/**
 * One run, checked against the service's log.
 *
 * @param unfinished jobs that ended in doubt, or with a JVM whose ledger went with it
 * @param unfinishedWithNoEffect those of them that the service's log shows to have done nothing
 * @param heldForNothing those of the latter whose every fault the client could see
 * @param missing effects that were reported as done and that the service does not have
 * @param log what the JVMs wrote to standard error
 */
record Counts(
    int calls,
    long faults,
    int kills,
    long unfinished,
    long unfinishedWithNoEffect,
    List<String> duplicates,
    List<String> missing,
    List<History> wronglyRefused,
    List<History> heldForNothing,
    String log) {
  static final String HEADING =
      """
      | Run | Logical calls | Faults | Kills | Duplicates | Missing | Wrongly refused | Held for nothing | Left unfinished | Of those, did nothing |
      |---|---:|---:|---:|---:|---:|---:|---:|---:|---:|""";

  static Counts of(List<History> histories, Service service, int kills, String log) {
    return new Counts(
        histories.stream().mapToInt(history -> history.job.kind().calls).sum(),
        histories.stream()
            .flatMap(history -> history.faults(service))
            .filter(fault -> fault != Fault.NONE)
            .count(),
        kills,
        histories.stream().filter(history -> !history.isDone()).count(),
        histories.stream().filter(history -> history.wasHeldWithNoEffect(service)).count(),
        service.duplicates(),
        histories.stream()
            .flatMap(History::reportedEffects)
            .filter(effect -> !service.has(effect))
            .toList(),
        histories.stream().filter(history -> history.wasWronglyRefused(service)).toList(),
        histories.stream().filter(history -> history.wasHeldForNothing(service)).toList(),
        log);
  }

  String row(String name) {
    return String.format(
        Locale.ROOT,
        "| %s | %,d | %,d | %d | %,d | %,d | %,d | %,d | %,d | %,d |",
        name,
        calls,
        faults,
        kills,
        duplicates.size(),
        missing.size(),
        wronglyRefused.size(),
        heldForNothing.size(),
        unfinished,
        unfinishedWithNoEffect);
  }
}

package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.cli.CommandFailure;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Records.State;
import dev.holdfire.agent.operator.Operator;
import dev.holdfire.agent.operator.Operator.Change;
import dev.holdfire.agent.operator.Operator.Order;
import dev.holdfire.agent.operator.Operator.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that changes the calls which ids or a filter name. Its last word says how. */
abstract class ChangeCommand extends Subcommand {
  private static final int MAX_CALLS = 100_000;
  private static final Set<State> HELD = Set.of(State.UNKNOWN, State.PARTIAL);

  @Mixin private FilterOptions filters = new FilterOptions();

  @Option(names = "--yes", description = "Go ahead with several ids, or with a filter.")
  private boolean isConfirmed;

  /** The words are any ids, and then the one that the change was read from. */
  final void carryOut(Change change, List<String> words, String verbPhrase) {
    List<UUID> ids =
        words.subList(0, words.size() - 1).stream()
            .map(LedgerCommand::invocationId)
            .distinct()
            .toList();
    if (ids.isEmpty() == filters.isEmpty()) {
      throw LedgerCommand.badInput(
          "Name the calls either by their ids or by a filter, such as --tool.");
    }
    if (ids.isEmpty() && change.ruling() != null && change.ruling().amends()) {
      throw LedgerCommand.badInput("--amend takes ids, not a filter.");
    }
    Records.Filter filter = filters.filter(HELD, MAX_CALLS + 1L);
    withLedger(
        operator -> {
          if (words.size() == 2) {
            changeOne(operator, new Order(change, ids, false));
          } else {
            List<UUID> chosen = ids.isEmpty() ? matching(operator, filter) : ids;
            changeMany(operator, change, chosen, verbPhrase);
          }
        });
  }

  private void changeOne(Operator operator, Order order) {
    List<Result> results = new ArrayList<>();
    operator.change(order, results::add);
    failIfAny(results, "Nothing was changed.");
    report().changed(order.change(), results);
  }

  private void changeMany(Operator operator, Change change, List<UUID> ids, String verbPhrase) {
    List<Result> obstacles = new ArrayList<>();
    operator.change(new Order(change, ids, true), sorting(obstacles, possible -> {}));
    failIfAny(obstacles, "Nothing was changed.");
    String calls = ids.size() + (ids.size() == 1 ? " call" : " calls");
    if (!isConfirmed) {
      throw LedgerCommand.badInput(
          calls + " would be " + verbPhrase + ". Nothing was changed: add --yes to go ahead.");
    }
    note(calls + " will be " + verbPhrase + ".");
    Report.Rows<Result> rows = report().changes(change);
    try {
      operator.change(new Order(change, ids, false), sorting(obstacles, rows::add));
    } finally {
      rows.end();
    }
    failIfAny(obstacles, "Of these, " + obstacles.size() + " changed meanwhile and were left out.");
  }

  private static Consumer<Result> sorting(List<Result> obstacles, Consumer<Result> others) {
    return result -> {
      if (result.obstacle() != null) {
        obstacles.add(result);
      } else {
        others.accept(result);
      }
    };
  }

  private static List<UUID> matching(Operator operator, Records.Filter filter) {
    List<UUID> ids = new ArrayList<>();
    operator.list(filter, call -> ids.add(UUID.fromString(call.id())));
    if (ids.isEmpty()) {
      throw new CommandFailure(
          CommandFailure.FAILED, "Nothing was changed. No call in doubt matches the filter.");
    } else if (ids.size() > MAX_CALLS) {
      throw LedgerCommand.badInput(
          "Nothing was changed. More than %d calls match: narrow the filter, as with --older-than."
              .formatted(MAX_CALLS));
    }
    return ids;
  }

  private static void failIfAny(List<Result> results, String consequence) {
    List<String> obstacles =
        results.stream().map(Result::obstacle).filter(Objects::nonNull).toList();
    if (!obstacles.isEmpty()) {
      String more = obstacles.size() == 1 ? "" : " More like it: " + (obstacles.size() - 1) + ".";
      throw new CommandFailure(CommandFailure.FAILED, consequence + " " + obstacles.get(0) + more);
    }
  }
}

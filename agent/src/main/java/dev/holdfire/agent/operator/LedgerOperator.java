package dev.holdfire.agent.operator;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.journal.Verdicts;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Records.State;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works on a ledger that this process has open. */
public final class LedgerOperator implements Operator {
  private final Records records;
  private final Verdicts verdicts;

  public LedgerOperator(Ledger ledger, Verdicts verdicts) {
    this.records = ledger.records();
    this.verdicts = verdicts;
  }

  public static String notFound(UUID id) {
    return "This ledger has no invocation %s. It may be another ledger's, or have ended without a doubt, or be older than holdfire.keep-expired."
        .formatted(id);
  }

  /** A state or an outcome as the commands spell it. */
  public static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  public long list(Records.Filter filter, Consumer<Records.Call> each) {
    records.list(filter, each);
    return filter.states().equals(State.IN_DOUBT) ? records.countExpired() : 0;
  }

  @Override
  public Dossier show(UUID id) {
    return new Dossier(records.find(id), records.resolutions(id));
  }

  @Override
  public void change(Order order, Consumer<Result> each) {
    verdicts.catchUp();
    Change change = order.change();
    // A call may be named and also be nested in another that is, and must be changed only once.
    Set<UUID> changed = new HashSet<>();
    Set<UUID> named = new HashSet<>(order.ids());
    for (UUID id : order.ids()) {
      if (changed.contains(id)) {
        continue;
      }
      Records.Call call = records.find(id);
      String obstacle = call == null ? notFound(id) : obstacle(change, call);
      if (call == null || obstacle != null || order.isTrial()) {
        each.accept(new Result(id, obstacle, false, null));
      } else if (!apply(change, call)) {
        each.accept(new Result(id, afterLostRace(change, id), false, null));
      } else {
        changed.add(id);
        each.accept(done(change, id, false));
        verdicts.throughNested(
            call.nested(),
            inner -> {
              UUID innerId = UUID.fromString(inner.id());
              boolean isChanged =
                  !changed.contains(innerId)
                      && obstacle(change, inner) == null
                      && apply(change, inner);
              if (isChanged) {
                changed.add(innerId);
                each.accept(done(change, innerId, !named.contains(innerId)));
              }
              return isChanged;
            });
      }
    }
  }

  private boolean apply(Change change, Records.Call call) {
    UUID id = UUID.fromString(call.id());
    Ruling ruling = change.ruling();
    if (ruling == null) {
      return verdicts.extendAlone(id, change.extension().toNanos());
    }
    if (!ruling.amends()) {
      return verdicts.resolveAlone(id, ruling.outcome(), ruling.verdict());
    }
    Records.Resolution last = lastVerdict(call);
    return last != null
        && last.outcome() != ruling.outcome()
        && verdicts.amendAlone(call, last, ruling.outcome(), ruling.verdict());
  }

  private Result done(Change change, UUID id, boolean isNested) {
    boolean mayHold = change.ruling() == null || change.ruling().outcome() == Outcome.APPLIED;
    Records.Call now = mayHold ? records.find(id) : null;
    return new Result(id, null, isNested, now != null && now.endsLater() ? now.expiresAt() : null);
  }

  private String afterLostRace(Change change, UUID id) {
    Records.Call now = records.find(id);
    String obstacle = now == null ? notFound(id) : obstacle(change, now);
    return obstacle != null ? obstacle : about(id, "has changed just now. Look at it again");
  }

  /** Null if the change can be made. */
  private @Nullable String obstacle(Change change, Records.Call call) {
    Ruling ruling = change.ruling();
    String why;
    if (call.state() == State.RUNNING) {
      why =
          "is running in process %d on %s. If that process has died, the call is in doubt once its lease has lapsed"
              .formatted(call.pid(), call.host());
    } else if (ruling != null && ruling.amends()) {
      why = whyNotAmended(call, ruling.outcome());
    } else if (call.state().isSettled()) {
      why = alreadySettled(call, ruling);
    } else {
      boolean hasNoHold = ruling == null && call.state() == State.EXPIRED;
      why = hasNoHold ? "has expired, so it has no hold to extend. It can still be resolved" : null;
    }
    return why == null ? null : about(call.id(), why);
  }

  private String alreadySettled(Records.Call call, @Nullable Ruling wanted) {
    Records.Resolution last = lastVerdict(call);
    String settled = "is already " + words(call.state());
    if (last == null) {
      return settled;
    }
    boolean disagrees = wanted != null && wanted.outcome() != last.outcome();
    return settled
        + ", and was last resolved by "
        + last.by()
        + (disagrees ? ". To correct that verdict, add --amend" : "");
  }

  private @Nullable String whyNotAmended(Records.Call call, Outcome outcome) {
    Records.Resolution last = lastVerdict(call);
    if (last == null) {
      return "has no verdict to amend: it is " + words(call.state());
    }
    if (call.state() != State.of(last.outcome()) || verdicts.mayHaveRunSince(call, last)) {
      return "was resolved as %s, and a later attempt has run since, so that verdict stands. If it was wrong, check for a duplicate"
          .formatted(words(last.outcome()));
    }
    return last.outcome() == outcome ? alreadySettled(call, null) : null;
  }

  private Records.@Nullable Resolution lastVerdict(Records.Call call) {
    List<Records.Resolution> all = records.resolutions(UUID.fromString(call.id()));
    return all.isEmpty() ? null : all.get(all.size() - 1);
  }

  private static String about(Object id, String predicate) {
    return "Invocation " + id + " " + predicate + ".";
  }
}

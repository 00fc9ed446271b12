package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.identity.Digest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the keys that one idempotent call sends. The requests to each target are numbered, and a
 * retry inside the body gives each attempt the numbers of the one before.
 */
final class DerivedKeys {
  private static final WeakIdentityMap<Call, DerivedKeys> OF_CALL = new WeakIdentityMap<>();

  private final Numbering byUrl = new Numbering("");
  private final Numbering byPath = new Numbering("any host ");

  /** The two keys of an HTTP request. */
  record Keys(Key byUrl, Key byPath) {
    String withHost() {
      return byUrl.text;
    }

    /** It stays the same when a retry goes to another replica. */
    String forAnyHost() {
      return byPath.text;
    }
  }

  record Key(String text, String target, int ordinal) {}

  private DerivedKeys() {}

  static Keys derive(Call call, HttpTarget request, List<SendHistory> retries) {
    DerivedKeys keys = OF_CALL.computeIfAbsent(call, DerivedKeys::new);
    synchronized (keys) {
      return new Keys(
          keys.byUrl.nextKey(call, request.method(), request.url(), retries),
          keys.byPath.nextKey(call, request.method(), request.path(), retries));
    }
  }

  /** The request has not used its keys, so later ones are numbered as in an attempt without it. */
  static void giveBack(Call call, Keys unused, List<SendHistory> retries) {
    DerivedKeys keys = OF_CALL.computeIfAbsent(call, DerivedKeys::new);
    synchronized (keys) {
      keys.byUrl.giveBack(unused.byUrl, retries);
      keys.byPath.giveBack(unused.byPath, retries);
    }
  }

  private static final class Numbering {
    /** Targets beyond the limit share one count, which keeps their keys distinct. */
    private static final String OTHER_TARGETS = "";

    private final Map<String, Integer> counts = new HashMap<>();

    /** Keeps its targets apart from those of the other numbering, in a retry's history. */
    private final String prefix;

    Numbering(String prefix) {
      this.prefix = prefix;
    }

    /** Scope and tool count too, or the far side would drop another's write with the same key. */
    Key nextKey(Call call, String method, String place, List<SendHistory> retries) {
      String exact = method + " " + place;
      boolean hasRoom = counts.size() < BoundedMap.LIMIT || counts.containsKey(exact);
      String target = hasRoom ? exact : OTHER_TARGETS;
      int ordinal = nextIn(retries, target);
      Digest key = Digest.of(call.scope(), call.tool().id(), call.key(), method, place, ordinal);
      return new Key(key.toString(), target, ordinal);
    }

    void giveBack(Key key, List<SendHistory> retries) {
      for (SendHistory retry : retries) {
        if (!retry.giveBack(prefix + key.target, key.ordinal)) {
          return;
        }
      }
      counts.replace(key.target, key.ordinal, key.ordinal - 1);
    }

    private int nextIn(List<SendHistory> retries, String target) {
      return retries.isEmpty()
          ? counts.merge(target, 1, Integer::sum)
          : retries
              .get(0)
              .nextOrdinal(
                  prefix + target, () -> nextIn(retries.subList(1, retries.size()), target));
    }
  }
}

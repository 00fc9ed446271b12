package dev.holdfire.agent.ledger;

import dev.holdfire.agent.identity.Digest;
import java.util.ArrayList;
import java.util.List;

/** All of a tool's declaration and settings that decides which of its calls are the same call. */
public record ToolIdentity(
    String name, String id, String signature, String key, String incidental, String scopeFrom) {

  /** It is never 0. */
  public long fingerprint() {
    return Digest.of(name, id, signature, key, incidental, scopeFrom).first() | 1;
  }

  /**
   * Whether both describe one tool. One method may serve a framework under several names, each with
   * settings of its own, and those are different tools.
   */
  public boolean isSameToolAs(ToolIdentity other) {
    return id.equals(other.id) ? name.equals(other.name) : signature.equals(other.signature);
  }

  /**
   * The options that keep this tool's calls from meeting one that was made under the other.
   *
   * @param hasKey whether that call had a key, which holds it whatever else counts
   */
  public List<String> changesSince(ToolIdentity earlier, boolean hasKey) {
    List<String> changed = new ArrayList<>();
    if (!id.equals(earlier.id)) {
      changed.add("name");
    }
    if (!key.equals(earlier.key)) {
      changed.add("key");
    }
    if (!hasKey && !incidental.equals(earlier.incidental)) {
      changed.add("incidental");
    }
    if (!scopeFrom.equals(earlier.scopeFrom)) {
      changed.add("scope-from");
    }
    return changed;
  }
}

package dev.holdfire.agent.identity;

import dev.holdfire.agent.identity.Shape.Branch;
import dev.holdfire.agent.identity.Shape.Layout;
import dev.holdfire.agent.identity.Shapes.Shaped;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value less the parts that some paths lead to. A map loses the entry, so that it equals one that
 * never had it. Any other part counts as null.
 */
record Pruned(Object value, List<List<String>> paths) {

  /** It keeps the value itself, so that the walk knows a part that refers back to it. */
  Shaped shaped() {
    Shaped whole = Parts.entered(value);
    if (!(whole.shape() instanceof Branch branch)) {
      return whole;
    }
    return new Shaped(
        whole.value(),
        new Branch(branch.tag(), branch.layout(), branch.names(), owner -> kept(owner, branch)));
  }

  private Iterator<?> kept(Object owner, Branch branch) {
    List<@Nullable Object> kept = new ArrayList<>();
    Iterator<?> parts = branch.parts().apply(owner);
    for (int i = 0; parts.hasNext(); i++) {
      Object part = parts.next();
      List<List<String>> below = new ArrayList<>(0);
      for (List<String> path : paths) {
        if (Parts.passesOn(owner, branch, path.get(0))) {
          below.add(path);
        } else if (Parts.names(path.get(0), branch, i, part)) {
          below.add(path.subList(1, path.size()));
        }
      }
      boolean isLeftOut = below.contains(List.<String>of());
      Object rest = isLeftOut ? null : Parts.without(Parts.content(branch, part), below);
      if (branch.layout() != Layout.MAP) {
        kept.add(rest);
      } else if (!isLeftOut && part instanceof Map.Entry<?, ?> entry) {
        kept.add(new SimpleImmutableEntry<>(entry.getKey(), rest));
      }
    }
    return kept.iterator();
  }
}

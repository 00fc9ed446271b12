package dev.holdfire.agent.identity;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.identity.Shape.Branch;
import dev.holdfire.agent.identity.Shape.Layout;
import dev.holdfire.agent.identity.Shapes.Shaped;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a value that a path leads to. It reads what the digest reads, so it runs no
 * application code. A step is a field, a map's key, an index or {@code *}. A name that meets a
 * collection applies to each element, and one that meets text reads that as JSON.
 */
public final class Parts {
  static final String EVERY = "*";

  /** Lists in lists that are deeper than this are not entered, to spare the caller's stack. */
  private static final int MAX_DEPTH = 64;

  private final List<String> steps;
  private final List<@Nullable Object> values = new ArrayList<>(1);
  private final List<Object> open = new ArrayList<>();
  private boolean isComplete = true;
  private boolean isMisspelt;

  private Parts(List<String> steps) {
    this.steps = steps;
  }

  public static Parts of(@Nullable Object value, List<String> steps) {
    Parts parts = new Parts(steps);
    try {
      parts.follow(value, 0);
    } catch (RuntimeException | LinkageError changedMeanwhile) {
      parts.isComplete = false;
    }
    return parts;
  }

  /** Stands for the value in a digest, less what the paths lead to. The value is not changed. */
  public static @Nullable Object without(@Nullable Object value, List<List<String>> paths) {
    return value == null || paths.isEmpty() ? value : new Pruned(value, paths);
  }

  /** What was found, with a JSON tree's leaves as plain values. */
  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(values);
  }

  /** Whether the path led to its end wherever it branched. */
  public boolean isComplete() {
    return isComplete;
  }

  /** Whether it found nothing, for another reason than a null or an empty collection on the way. */
  public boolean matchesNothing() {
    return isMisspelt && values.isEmpty();
  }

  private void follow(@Nullable Object value, int at) {
    if (at == steps.size()) {
      Shaped last = Shapes.resolve(value);
      values.add(last.isNull() ? null : last.value());
      return;
    }
    Shaped shaped = entered(value);
    if (shaped.isNull()) {
      isComplete = false;
    } else if (open.size() < MAX_DEPTH && shaped.shape() instanceof Branch branch) {
      open.add(shaped.value());
      if (!followInto(shaped.value(), branch, at)) {
        miss();
      }
      open.remove(open.size() - 1);
    } else {
      miss();
    }
  }

  /** False if the step names nothing here. */
  private boolean followInto(Object value, Branch branch, int at) {
    String step = steps.get(at);
    if (branch.layout() == Layout.FIELDS && !step.equals(EVERY)) {
      // The digest leaves some fields out, and a path may still name them.
      Field field = Classes.field(value.getClass(), step);
      if (field != null) {
        follow(Classes.read(field, value), at + 1);
      }
      return field != null;
    }
    boolean isPassedOn = passesOn(value, branch, step);
    boolean found = isPassedOn || step.equals(EVERY);
    Iterator<?> parts = branch.parts().apply(value);
    for (int i = 0; parts.hasNext(); i++) {
      Object part = parts.next();
      if (isPassedOn) {
        // A list may contain itself.
        if (open.stream().noneMatch(outer -> outer == part)) {
          follow(part, at);
        }
      } else if (names(step, branch, i, part)) {
        found = true;
        follow(content(branch, part), at + 1);
      }
    }
    return found;
  }

  private void miss() {
    isComplete = false;
    isMisspelt = true;
  }

  /** The value as a path enters it. */
  static Shaped entered(@Nullable Object value) {
    Shaped shaped = Shapes.resolve(value);
    if (shaped.value() instanceof String text && !text.isBlank()) {
      Shaped json = Shapes.resolve(Json.valueOf(text));
      return json.shape() instanceof Branch ? json : shaped;
    }
    return shaped;
  }

  /** Whether the step is meant for each of the value's elements, and picks none of them. */
  static boolean passesOn(Object value, Branch branch, String step) {
    return switch (branch.layout()) {
      case MAP, FIELDS -> false;
      case SET -> !step.equals(EVERY);
      case SEQUENCE ->
          value instanceof Optional<?>
              || !(step.equals(EVERY) || step.chars().allMatch(Character::isDigit));
    };
  }

  static boolean names(String step, Branch branch, int index, @Nullable Object part) {
    if (step.equals(EVERY)) {
      return true;
    }
    return switch (branch.layout()) {
      case FIELDS -> step.equals(branch.names().get(index));
      case SEQUENCE, SET -> step.equals(Integer.toString(index));
      case MAP -> part instanceof Map.Entry<?, ?> entry && step.equals(text(entry.getKey()));
    };
  }

  static @Nullable Object content(Branch branch, @Nullable Object part) {
    return branch.layout() == Layout.MAP && part instanceof Map.Entry<?, ?> entry
        ? entry.getValue()
        : part;
  }

  private static @Nullable String text(@Nullable Object key) {
    Shape.Leaf leaf = key == null ? null : Shapes.leafOf(key);
    return key == null || leaf == null ? null : leaf.content().apply(key).toString();
  }
}

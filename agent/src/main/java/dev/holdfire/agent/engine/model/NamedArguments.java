package dev.holdfire.agent.engine.model;

import dev.holdfire.agent.identity.Parts;
import dev.holdfire.agent.identity.Preview;
import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a tool's declaration and settings single out among its arguments.
 *
 * @param key the parts of the caller's key
 * @param incidental what is no part of a call's identity
 * @param show what is safe to store and show
 */
public record NamedArguments(
    List<ArgumentPath> key, List<ArgumentPath> incidental, List<ArgumentPath> show) {
  public static final int MAX_SHOWN_LENGTH = 200;
  private static final List<List<String>> ALL_OF_IT = List.of(List.of());

  /** Null unless every part of the key is there. Several parts are joined by colons. */
  @Nullable String callersKey(String tool, @Nullable Object[] arguments) {
    if (key.isEmpty()) {
      return null;
    }
    if (key.size() == 1 && key.get(0).isWhole()) {
      return CallIdentity.asText(arguments[key.get(0).parameter()]);
    }
    List<String> texts = new ArrayList<>();
    for (ArgumentPath path : key) {
      Parts found = path.in(arguments);
      if (found.matchesNothing()) {
        report(tool, "key", path, "has no key, and is known by all its arguments");
      }
      List<String> values = new ArrayList<>();
      for (Object value : found.values()) {
        String text = CallIdentity.asText(value);
        if (text == null) {
          return null;
        }
        values.add(text);
      }
      if (values.isEmpty() || !found.isComplete()) {
        return null;
      }
      if (key.size() == 1 && values.size() == 1) {
        return values.get(0);
      }
      texts.add(values.stream().map(NamedArguments::escaped).collect(Collectors.joining(",")));
    }
    return String.join(":", texts);
  }

  /** So that no two lists of parts give one key. */
  private static String escaped(String part) {
    return part.replace("%", "%25").replace(":", "%3A").replace(",", "%2C");
  }

  /** The arguments that identify a call, or that its key is bound to. */
  @Nullable Object[] counted(String tool, @Nullable Object[] arguments, boolean hasKey) {
    if (key.isEmpty() && incidental.isEmpty()) {
      return arguments;
    }
    @Nullable Object[] counted = new Object[arguments.length];
    int count = 0;
    for (int i = 0; i < arguments.length; i++) {
      List<List<String>> leftOut = leftOut(tool, arguments, i, hasKey);
      if (!leftOut.contains(List.<String>of())) {
        counted[count++] = Parts.without(arguments[i], leftOut);
      }
    }
    return Arrays.copyOf(counted, count);
  }

  private List<List<String>> leftOut(
      String tool, @Nullable Object[] arguments, int parameter, boolean hasKey) {
    List<List<String>> paths = List.of();
    for (int i = 0; i < key.size(); i++) {
      ArgumentPath path = key.get(i);
      if (path.parameter() == parameter && (hasKey || isBlank(path, arguments))) {
        paths = with(paths, path);
      }
    }
    for (int i = 0; i < incidental.size(); i++) {
      ArgumentPath path = incidental.get(i);
      if (path.parameter() == parameter && (hasKey || !holdsKey(path))) {
        if (!path.isWhole() && path.in(arguments).matchesNothing()) {
          report(tool, "incidental", path, "has nothing left out for it");
        }
        paths = with(paths, path);
      }
    }
    return paths;
  }

  /** A part of an incomplete key still tells calls apart, unless there is nothing in it. */
  private static boolean isBlank(ArgumentPath path, @Nullable Object[] arguments) {
    return path.isWhole()
        ? CallIdentity.asText(arguments[path.parameter()]) == null
        : path.in(arguments).values().stream().allMatch(part -> CallIdentity.asText(part) == null);
  }

  /**
   * What surrounds a key is often called incidental because the key stands for it. With no key, it
   * is all that tells calls apart.
   */
  private boolean holdsKey(ArgumentPath outer) {
    int depth = outer.steps().size();
    for (int i = 0; i < key.size(); i++) {
      ArgumentPath path = key.get(i);
      if (path.parameter() == outer.parameter()
          && path.steps().size() >= depth
          && path.steps().subList(0, depth).equals(outer.steps())) {
        return true;
      }
    }
    return false;
  }

  private static List<List<String>> with(List<List<String>> paths, ArgumentPath path) {
    if (path.isWhole()) {
      return ALL_OF_IT;
    }
    List<List<String>> more = new ArrayList<>(paths);
    more.add(path.steps());
    return more;
  }

  Map<String, String> shown(String tool, @Nullable Object[] arguments) {
    if (show.isEmpty() || arguments.length == 0) {
      return Map.of();
    }
    Map<String, String> shown = new LinkedHashMap<>();
    for (ArgumentPath path : show) {
      Parts found = path.in(arguments);
      List<@Nullable Object> values = found.values();
      if (found.matchesNothing()) {
        report(tool, "show", path, "is recorded without it");
      } else if (!values.isEmpty()) {
        Object value = values.size() == 1 ? values.get(0) : new ArrayList<>(values);
        shown.put(path.written(), Preview.asText(value, MAX_SHOWN_LENGTH));
      }
    }
    return shown;
  }

  private static void report(String tool, String option, ArgumentPath path, String consequence) {
    Log.warnOnce(
        "The path %s in the %s setting of the tool %s matched nothing in a call. Such a call %s. Unless that part is optional, check the path: it names fields, keys and JSON members, in their exact case."
            .formatted(path.written(), option, tool, consequence));
  }
}

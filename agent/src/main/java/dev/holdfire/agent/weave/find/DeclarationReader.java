package dev.holdfire.agent.weave.find;

import static java.util.Objects.requireNonNullElse;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.agent.config.Dedupe;
import dev.holdfire.agent.config.Durations;
import dev.holdfire.agent.config.PathSyntax;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.config.ToolOptions;
import dev.holdfire.agent.engine.model.ArgumentPath;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.find.Hierarchy.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.type.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Reads one tool's options. A bad value is logged with its fix, and gives way to the default. */
final class DeclarationReader {
  /** A progress token is new in each request, also in one that repeats another. */
  private static final Set<String> INCIDENTAL =
      Set.of(
          Incidental.class.getName(),
          "org.springaicommunity.mcp.annotation.McpProgressToken",
          "org.springframework.ai.mcp.annotation.McpProgressToken");

  private final Hierarchy hierarchy;
  private final ParameterNames parameterNames;
  private final Member member;
  private final Classification classification;
  private final ToolOptions options;

  DeclarationReader(
      Hierarchy hierarchy,
      ParameterNames parameterNames,
      Member member,
      Classification classification) {
    this.hierarchy = hierarchy;
    this.parameterNames = parameterNames;
    this.member = member;
    this.classification = classification;
    this.options = classification.options();
  }

  /** The annotation first, so that the tool's settings override it. */
  Declaration read(Settings settings, @Nullable String proxied) {
    String signature = member.signature(proxied != null ? proxied : member.owner().getName());
    Tool.Builder tool = new Tool.Builder(settings, kind(), member.method().getName(), signature);
    String name = value("name", String.class, "").strip();
    if (!name.isEmpty()) {
      tool.name(name);
    }
    if (classification.framework() != null) {
      tool.displayName(classification.framework().name());
    }
    if (!classification.isDeclared() && settings.unclassified() == Settings.Unclassified.OBSERVE) {
      tool.mode(Settings.Mode.OBSERVE);
    }
    readKey(tool);
    readIncidental(tool);
    tool.show(paths("show", options.show()));
    String probe = null;
    if (classification.kind() == Tool.Kind.READ_ONLY) {
      readCap(tool);
    } else {
      readWrite(tool);
      probe = readProbe(tool);
    }
    return new Declaration(tool.with(options).build(), classification.reason(), probe, proxied);
  }

  private Tool.Kind kind() {
    return classification.kind() == Tool.Kind.MUTATING && value("idempotent", Boolean.class, false)
        ? Tool.Kind.IDEMPOTENT
        : classification.kind();
  }

  private void readKey(Tool.Builder tool) {
    List<String> written = options.key();
    if (written != null) {
      List<ArgumentPath> parts = paths("key", written);
      // Only some of its parts would make one key of different calls.
      if (parts.size() == written.size()) {
        tool.key(parts);
        return;
      }
    }
    List<Integer> keys = parametersWith(Set.of(IdempotencyKey.class.getName()));
    if (keys.size() == 1) {
      tool.keyParameter(keys.get(0));
    } else if (keys.size() > 1) {
      complain("@IdempotencyKey is on several parameters", "keep it on one, which may be a record");
    }
  }

  private void readIncidental(Tool.Builder tool) {
    parametersWith(INCIDENTAL).forEach(tool::incidental);
    paths("incidental", options.incidental()).forEach(tool::incidental);
  }

  /** Those that begin with a parameter. */
  private List<ArgumentPath> paths(String option, List<String> written) {
    List<ArgumentPath> paths = new ArrayList<>();
    for (String path : written) {
      List<String> steps = PathSyntax.steps(path);
      int index = parameterNames.indexOf(steps.get(0), hierarchy.family(member));
      if (index == ParameterNames.NOT_FOUND) {
        complain(
            "the setting " + option + "=" + path + " names no parameter",
            "give an index from 0, or a name in a class compiled with -parameters or -g");
      } else {
        paths.add(new ArgumentPath(path, index, steps.subList(1, steps.size())));
      }
    }
    return List.copyOf(paths);
  }

  private List<Integer> parametersWith(Set<String> annotations) {
    List<Member> family = hierarchy.family(member);
    return IntStream.range(0, member.parameters().size())
        .filter(
            index ->
                family.stream()
                    .flatMap(
                        m ->
                            m.method().getParameters().get(index).getDeclaredAnnotations().stream())
                    .anyMatch(found -> annotations.contains(found.getAnnotationType().getName())))
        .boxed()
        .toList();
  }

  private void readWrite(Tool.Builder tool) {
    tool.matchArguments(value("matchArguments", Boolean.class, true));
    readDuration("dedupe", text -> tool.dedupe(Dedupe.parse(text, Durations::parsePositive)));
    for (TypeDescription type :
        value("notAppliedOn", TypeDescription[].class, new TypeDescription[0])) {
      tool.notAppliedOn(type.getName());
    }
    tool.transactional(value("transactional", Boolean.class, false));
  }

  private @Nullable String readProbe(Tool.Builder tool) {
    String name = requireNonNullElse(options.probe(), value("probe", String.class, "").strip());
    if (name.isEmpty()) {
      return null;
    }
    boolean exists =
        hierarchy.members.stream()
            .anyMatch(
                other ->
                    other.method().getName().equals(name)
                        && other.takesSameParameters(member)
                        && Marks.returnsProbeResult(other)
                        && (other.method().isStatic() || !member.method().isStatic()));
    if (!exists) {
      complain(
          "probe=\"" + name + "\" names no fitting method",
          "declare ProbeResult " + name + "(" + String.join(", ", member.parameters()) + ") there");
      return null;
    }
    tool.withProbe();
    return name;
  }

  private void readCap(Tool.Builder tool) {
    int maxAttempts = value("maxAttempts", Integer.class, 0);
    if (maxAttempts > 0) {
      tool.maxAttempts(maxAttempts);
    } else if (maxAttempts < 0) {
      complain(
          "maxAttempts=" + maxAttempts + " is negative", "use 1 or more, or 0 for the default");
    }
    readDuration("budget", text -> tool.budget(Durations.parsePositive(text)));
  }

  private void readDuration(String option, Consumer<String> use) {
    String text = value(option, String.class, "");
    try {
      if (!text.isBlank()) {
        use.accept(text);
      }
    } catch (IllegalArgumentException fix) {
      complain(option + "=\"" + text + "\" is a bad duration", String.valueOf(fix.getMessage()));
    }
  }

  /** The fallback serves where there is no annotation, or one that lacks the option. */
  private <T> T value(String option, Class<T> type, T fallback) {
    AnnotationDescription annotation = classification.annotation();
    return annotation == null
        ? fallback
        : Hierarchy.orElse(fallback, () -> annotation.getValue(option).resolve(type));
  }

  private void complain(String problem, String fix) {
    Log.warnOnce(
        "On %s, %s: %s. Until then the tool is guarded without that option."
            .formatted(where(), problem, fix));
  }

  private String where() {
    return member.signature(classification.source().getName());
  }
}

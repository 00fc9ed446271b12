package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.find.Hierarchy.Member;
import dev.holdfire.agent.weave.hook.LazyTypes;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.jspecify.annotations.Nullable;

/** Finds the tools among the methods that one class declares or inherits. */
public final class ToolFinder {
  private static final Set<String> LAZY =
      Set.of(
          "java.util.concurrent.Flow$Publisher",
          "org.reactivestreams.Publisher",
          "io.reactivex.rxjava3.core.ObservableSource",
          "io.reactivex.rxjava3.core.SingleSource",
          "io.reactivex.rxjava3.core.MaybeSource",
          "io.reactivex.rxjava3.core.CompletableSource",
          "io.reactivex.rxjava3.parallel.ParallelFlowable",
          "io.reactivex.Observable",
          "io.reactivex.Single",
          "io.reactivex.Maybe",
          "io.reactivex.Completable",
          "io.smallrye.mutiny.Uni",
          "rx.Observable",
          "rx.Single",
          "rx.Completable",
          "retrofit2.Call",
          "kotlinx.coroutines.flow.Flow");

  private final Settings settings;
  private final TypeDescription type;
  private final Hierarchy hierarchy;
  private final Classifier classifier;
  private final ParameterNames parameterNames;
  private final boolean isProxy;

  public ToolFinder(Settings settings, TypeDescription type, ClassFileLocator classFiles) {
    this.settings = settings;
    this.type = type;
    this.hierarchy = new Hierarchy(type);
    this.classifier = new Classifier(settings, hierarchy);
    this.parameterNames = new ParameterNames(classFiles);
    this.isProxy =
        Classes.isProxyName(type.getName()) || Hierarchy.isAny(type, Set.of(Proxy.class.getName()));
  }

  public static ToolFinder of(
      Settings settings, String name, byte[] bytes, ClassFileLocator classFiles) {
    TypeDescription type = ClassFiles.pool(name, bytes, classFiles).describe(name).resolve();
    return new ToolFinder(settings, type, classFiles);
  }

  public Map<String, Declaration> declared() {
    Map<String, Declaration> found = new HashMap<>();
    for (Member member : hierarchy.members) {
      Classification tool = member.method().isAbstract() ? null : ownTool(member);
      if (tool != null && canGuard(member, tool)) {
        List<Member> family = hierarchy.family(member);
        String proxied = isProxy && family.size() > 1 ? proxiedType(family.get(1)) : null;
        found.put(member.key(), read(member, tool, proxied));
      }
    }
    return found;
  }

  /** Bodies in supertypes that are tools only because of this class or its interfaces. */
  public Map<String, Map<String, Declaration>> inherited() {
    Map<String, Map<String, Declaration>> found = new HashMap<>();
    for (Member member : hierarchy.members) {
      boolean hasBody = !type.isInterface() && !member.method().isAbstract();
      Classification tool = hasBody ? inheritedTool(member) : null;
      if (tool != null && canGuard(member, tool)) {
        String owner = member.owner().getName();
        if (member.method().isSynchronized() && tool.kind() == Tool.Kind.MUTATING) {
          warnOfWaitingTwin(member.signature(owner), "Mark it where it is declared");
        }
        found
            .computeIfAbsent(owner, k -> new HashMap<>())
            .put(member.key(), read(member, tool, null));
      }
    }
    return found;
  }

  /** For a functional interface: whether a lambda that implements it is a tool. */
  public boolean hasAbstractTool() {
    return hierarchy.members.stream()
        .filter(member -> member.method().isAbstract())
        .map(classifier::of)
        .anyMatch(tool -> tool != null && tool.isDeclared() && tool.isWoven());
  }

  /** For people: also tools that are not woven, and abstract ones, which a proxy may implement. */
  public List<FoundTool> listed() {
    List<FoundTool> found = new ArrayList<>();
    for (Member member : hierarchy.members) {
      Classification tool = member.owner().equals(type) ? ownTool(member) : inheritedTool(member);
      if (tool != null && (!member.method().isAbstract() || tool.source().equals(type))) {
        Tool read = read(member, tool, null).tool();
        found.add(
            new FoundTool(
                read.name(),
                type.getName(),
                member.method().getName(),
                member.parameters(),
                hierarchy.isOverloaded(member),
                read.kind(),
                tool.reason(),
                tool.options().mode() == Settings.Mode.OFF
                    ? "its mode is off."
                    : tool.isLeftToMcp() ? null : obstacle(member)));
      }
    }
    return found;
  }

  public static void warnOfWaitingTwin(String tool, String fix) {
    Log.warnOnce(
        "%s is synchronized, and a twin waits for it instead of being refused. %s, or use a synchronized block."
            .formatted(tool, fix));
  }

  private @Nullable Classification ownTool(Member member) {
    if (!member.owner().equals(type)) {
      return null;
    }
    // A proxy's method with a body above it is only the way to that body.
    boolean leadsToBody =
        isProxy
            && hierarchy.family(member).stream().skip(1).anyMatch(m -> !m.method().isAbstract());
    return leadsToBody ? null : classifier.of(member);
  }

  private @Nullable Classification inheritedTool(Member member) {
    if (isProxy
        || member.owner().equals(type)
        || !member.method().isVirtual()
        || (member.owner().getName().startsWith("java.") && !member.method().isAbstract())
        || isOverridden(member)) {
      return null;
    }
    Classification tool = classifier.of(member);
    return tool == null || Hierarchy.isSubtype(member.owner(), tool.source()) ? null : tool;
  }

  private boolean isOverridden(Member member) {
    return hierarchy.family(member).stream()
        .anyMatch(
            other ->
                !other.owner().equals(member.owner())
                    && (Hierarchy.isSubtype(other.owner(), member.owner())
                        || (member.owner().isInterface() && !other.owner().isInterface())));
  }

  /** The proxy's own supertype, so that two clients with one base interface are two tools. */
  private String proxiedType(Member implemented) {
    return hierarchy.types.stream()
        .skip(1)
        .filter(above -> Hierarchy.isSubtype(above, implemented.owner()))
        .findFirst()
        .orElse(implemented.owner())
        .getName();
  }

  private Declaration read(Member member, Classification tool, @Nullable String proxied) {
    TypeDescription result = member.method().getReturnType().asErasure();
    String fix = tool.kind() == Tool.Kind.MUTATING ? fixForUnseenEnd(result) : null;
    if (fix != null) {
      Log.warnOnce(member.signature(tool.source().getName()) + " returns " + fix);
    }
    Declaration declaration =
        new DeclarationReader(hierarchy, parameterNames, member, tool).read(settings, proxied);
    if (declaration.tool().isDeclaredWrite()) {
      settings.tools().usage().noteWrite(declaration.tool().name());
    }
    return declaration;
  }

  /** Null unless the result stands for work whose end Holdfire is not told of. */
  private static @Nullable String fixForUnseenEnd(TypeDescription result) {
    String counts = " counts as applied as soon as it is returned, even if it fails later: ";
    if (Hierarchy.isAny(result, Set.of(Future.class.getName()))
        && !Hierarchy.isAny(result, Set.of(CompletionStage.class.getName()))) {
      return "a Future. One that is no CompletionStage" + counts + "return a CompletableFuture.";
    }
    if (Hierarchy.isAny(result, Set.of("kotlinx.coroutines.Job"))) {
      return "a Deferred or a Job. That" + counts + "mark a suspend function.";
    }
    return Hierarchy.isAny(result, Set.of("okhttp3.Call"))
        ? "OkHttp's Call, which is not protected. It" + counts + "mark the method that executes it."
        : null;
  }

  private static boolean canGuard(Member member, Classification tool) {
    if (!tool.isWoven()) {
      return false;
    }
    String obstacle = obstacle(member);
    if (obstacle != null && tool.isDeclared()) {
      Log.warnOnce(member.signature(member.owner().getName()) + " is not protected: " + obstacle);
    }
    return obstacle == null;
  }

  private static @Nullable String obstacle(Member member) {
    if (member.method().isNative()) {
      return "it is native. Mark a Java method that calls it.";
    }
    TypeDescription result = member.method().getReturnType().asErasure();
    if (!LazyTypes.isSupported(result.getName()) && Hierarchy.isAny(result, LAZY)) {
      return "it returns a lazy type that Holdfire cannot wrap. Declare a Mono, Flux, Publisher,"
          + " Uni or Multi, one of RxJava 3's five types, a Flow, or a CompletableFuture.";
    }
    return null;
  }
}

package dev.holdfire.agent.weave.rewrite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfire.agent.weave.check.Shapes;
import dev.holdfire.agent.weave.check.SymbolCheck;
import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.matcher.ElementMatcher;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** Tries all hooks of a library on the class files of one loader, before any of them is woven. */
final class Fitting {
  private static final Pattern NAME_IN_MATCHER = Pattern.compile("name\\(\\w+\\(([^)]+)\\)");

  private final ClassFileLocator files;
  private final AroundAdvice aroundAdvice;
  private final Shapes shapes;
  private final Map<String, Optional<byte[]>> classFiles = new HashMap<>();
  private final Set<String> missing = new LinkedHashSet<>();
  private @Nullable String unsupported;

  Fitting(ClassFileLocator files, AroundAdvice aroundAdvice) {
    this.files = files;
    this.aroundAdvice = aroundAdvice;
    this.shapes = new Shapes(files);
  }

  /** Why the library cannot be protected, or null if all that was tried fits. */
  @Nullable String obstacle() {
    if (missing.isEmpty()) {
      return null;
    }
    return unsupported != null ? unsupported : SymbolCheck.lacking(missing);
  }

  void tryHooks(Integration integration, List<Hook> hooks) {
    Set<String> packages = new HashSet<>();
    Set<String> absent = new LinkedHashSet<>();
    for (Hook hook : hooks) {
      byte[] bytes = classFile(hook.type());
      if (hook instanceof Hook.Unsupported version) {
        unsupported = bytes == null ? unsupported : version.reason();
      } else if (bytes != null) {
        HookedClass hooked = new HookedClass(hook.type(), bytes, aroundAdvice);
        if (integration.appliesTo(hooked.type)) {
          packages.add(packageOf(hook.type()));
          tryHook(hook, hooked, bytes);
        }
      } else if (hook instanceof Hook.Around || hook instanceof Hook.AtCall) {
        absent.add(hook.type());
      }
    }
    absent.removeIf(type -> !packages.contains(packageOf(type)));
    absent.removeAll(integration.optionalTypes());
    missing.addAll(absent);
  }

  /** The place of a hook, in words that follow "lacks". */
  static String placeOf(Hook hook) {
    Matcher name = NAME_IN_MATCHER.matcher(hook.methods().toString());
    String methods = hook.type() + (name.find() ? "#" + name.group(1).replace(", ", "|") : "");
    if (HookedClass.plain(hook) instanceof Hook.AtCall atCall) {
      return "a call of " + atCall.called() + " in " + methods;
    }
    return methods.equals(hook.type()) ? "a hooked constructor or method of " + methods : methods;
  }

  private void tryHook(Hook hook, HookedClass hooked, byte[] bytes) {
    try {
      if (!hooked.rehearse(hook)) {
        if (!(hook instanceof Hook.WherePresent)) {
          missing.add(placeOf(hook));
        }
        return;
      }
    } catch (TypePool.Resolution.NoSuchTypeException absent) {
      if (!usesAny(bytes, List.of(absent.getName().replace('.', '/')))) {
        missing.add(absent.getName());
      }
      return;
    } catch (RuntimeException unfit) {
      missing.add("a fitting " + placeOf(hook) + " (" + unfit.getMessage() + ")");
      return;
    }
    if (HookedClass.plain(hook) instanceof Hook.AtCall atCall) {
      checkSymbols(atCall.advice(), ElementMatchers.named(atCall.adviceMethod()), hooked, bytes);
    } else if (HookedClass.plain(hook) instanceof Hook.Around around) {
      checkSymbols(
          around.advice(),
          ElementMatchers.<MethodDescription>isAnnotatedWith(Advice.OnMethodEnter.class)
              .or(ElementMatchers.isAnnotatedWith(Advice.OnMethodExit.class)),
          hooked,
          bytes);
    }
  }

  private void checkSymbols(
      Class<?> advice,
      ElementMatcher<? super MethodDescription> entries,
      HookedClass hooked,
      byte[] bytes) {
    SymbolCheck check = new SymbolCheck(shapes, advice);
    for (MethodDescription entry : hooked.describe(advice).getDeclaredMethods().filter(entries)) {
      check.addEntry(entry.getInternalName(), entry.getDescriptor());
    }
    if (!usesAny(bytes, check.absentClasses())) {
      missing.addAll(check.missing());
    }
  }

  /**
   * An absent class that the hooked class uses too is an optional dependency of the library. The
   * library cannot reach the hook without it, so its absence says nothing about the version.
   */
  private static boolean usesAny(byte[] classFile, Collection<String> internalNames) {
    for (String name : internalNames) {
      String constants = new String(classFile, ISO_8859_1);
      // A constant begins with its length.
      if (constants.contains("L" + name + ";") || constants.contains((char) name.length() + name)) {
        return true;
      }
    }
    return false;
  }

  private byte @Nullable [] classFile(String name) {
    return classFiles
        .computeIfAbsent(name, unused -> Optional.ofNullable(ClassFiles.find(files, name)))
        .orElse(null);
  }

  private static String packageOf(String type) {
    return type.substring(0, type.lastIndexOf('.') + 1);
  }
}

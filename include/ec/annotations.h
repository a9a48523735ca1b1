// The annotations that `ecbundle generate` reads, for C11 and C++11. The compiler sees nothing of
// them, so they add no code, symbol or initialiser. This file needs no other, and a library may
// ship a copy of it. See docs/annotations.md. SPDX-License-Identifier: MIT
#ifndef EC_ANNOTATIONS_H
#define EC_ANNOTATIONS_H

// Arguments pass through two macros, so that the user's own macros are expanded before `#`.
#if defined(__ECBUNDLE__) && defined(__cplusplus)
#define EC_DETAIL_ANNOTATE(name, ...) [[clang::annotate(name ":" #__VA_ARGS__)]]
#elif defined(__ECBUNDLE__)
#define EC_DETAIL_ANNOTATE(name, ...) __attribute__((annotate(name ":" #__VA_ARGS__)))
#elif defined(EC_DETAIL_LISTING)  // ecbundle is asking your compiler's preprocessor what it sees.
#define EC_DETAIL_ANNOTATE(name, ...) ec_detail_annotation(name ":" #__VA_ARGS__)
#else
#define EC_DETAIL_ANNOTATE(name, ...)
#endif

// Only the linker learns of an instance that nothing defines, and it prints nothing but the name.
#if defined(__GNUC__) && !defined(__ECBUNDLE__) && !defined(EC_DETAIL_LISTING)
#define EC_DETAIL_HINT [[gnu::abi_tag("add_to_EC_INSTANCES_or_include_the_generated_header")]]
#else
#define EC_DETAIL_HINT
#endif

/// On a declaration: ecbundle writes its definition.
#define EC_BUNDLE EC_DETAIL_ANNOTATE("EC_BUNDLE", )
/// On a bundle or a variant: the size of a call, over its parameters.
#define EC_METRIC(...) EC_DETAIL_ANNOTATE("EC_METRIC", __VA_ARGS__)
/// On a bundle: a small discrete value, over its parameters, that separates kinds of call.
#define EC_PLAN_KEY(...) EC_DETAIL_ANNOTATE("EC_PLAN_KEY", __VA_ARGS__)
/// On a bundle: how far the floating-point results of its variants may differ.
#define EC_TOLERANCE(relative, absolute) EC_DETAIL_ANNOTATE("EC_TOLERANCE", relative, absolute)

/// On a bundle: callers may pass one array as both of these parameters. May be repeated.
#define EC_IN_PLACE(out, in) EC_DETAIL_ANNOTATE("EC_IN_PLACE", out, in)
/// On a bundle that is a template, or in one: the instances that are whole bundles. May be
/// repeated.
#define EC_INSTANCES(...) EC_DETAIL_ANNOTATE("EC_INSTANCES", __VA_ARGS__) EC_DETAIL_HINT
/// On a bundle: it times some of its calls, and takes the variants that are fastest for them.
#define EC_LEARNS EC_DETAIL_ANNOTATE("EC_LEARNS", )
/// On a declaration: another entry to the variants of `bundle`, with its own adapter and plan.
#define EC_INTERFACE(...) EC_DETAIL_ANNOTATE("EC_INTERFACE", __VA_ARGS__)

/// On a function: one implementation of `bundle`.
#define EC_VARIANT(...) EC_DETAIL_ANNOTATE("EC_VARIANT", __VA_ARGS__)
/// On an inline function: a description, which becomes several variants. See <ec/mapreduce.hpp>.
#define EC_MAPREDUCE(...) EC_DETAIL_ANNOTATE("EC_MAPREDUCE", __VA_ARGS__)
/// On an inline function: a variant whose code is made at run time. See <ec/specialize.hpp>.
#define EC_GENERATOR(...) EC_DETAIL_ANNOTATE("EC_GENERATOR", __VA_ARGS__)
/// On a variant: clauses that must all hold for it to run. May be repeated.
#define EC_REQUIRES(...) EC_DETAIL_ANNOTATE("EC_REQUIRES", __VA_ARGS__)
/// On a variant: its body is compiled again for each of these CPU levels, or for the usual ones.
#define EC_TARGETS(...) EC_DETAIL_ANNOTATE("EC_TARGETS", __VA_ARGS__)
/// On a template variant: a template parameter, and its values. Each combination is a variant.
#define EC_TUNE(...) EC_DETAIL_ANNOTATE("EC_TUNE", __VA_ARGS__)
/// On a variant: free-form properties, for introspection.
#define EC_TRAITS(...) EC_DETAIL_ANNOTATE("EC_TRAITS", __VA_ARGS__)
/// On a variant: it may `throw ec::declined` before it changes its arguments.
#define EC_MAY_DECLINE EC_DETAIL_ANNOTATE("EC_MAY_DECLINE", )
/// On a variant: a constant; higher goes first. The default is 0.
#define EC_RANK(...) EC_DETAIL_ANNOTATE("EC_RANK", __VA_ARGS__)
/// On a variant: the one whose results define the bundle.
#define EC_REFERENCE EC_DETAIL_ANNOTATE("EC_REFERENCE", )

/// On a function: takes the arguments of `bundle`, and names the variant to try first, if any.
#define EC_STRATEGY(...) EC_DETAIL_ANNOTATE("EC_STRATEGY", __VA_ARGS__)
/// On a function: makes arguments for a bundle, or one variant, from a metric and a generator.
#define EC_ADAPTER(...) EC_DETAIL_ANNOTATE("EC_ADAPTER", __VA_ARGS__)
/// On a function: judges a result of `bundle`, where several answers are right.
#define EC_CHECK(...) EC_DETAIL_ANNOTATE("EC_CHECK", __VA_ARGS__)

#endif

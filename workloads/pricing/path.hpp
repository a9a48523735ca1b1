// One path, written once for all variants, in what C++, CUDA and OpenCL C have in common.
//
// Each of these macros hands its text to `USE`, which compiles it or makes a string of it. The
// scheme needs `knots`, an array of 17 floats. Around EC_PRICING_PATH a variant defines these, for
// one path or for a vector of them:
//
//   real, path_id   the types of a value, and of a path's number
//   draw            four random words for a path and a block of its steps, as signed numbers
//   all_below       whether a value is below a bound on every path
//   sqrt, exp, expm1, log, fabs, fmax, fmin
//   EC_PRICING_FUNCTION, which goes before a function, and EC_PRICING_UNROLLED, before a loop
#pragma once

// clang-format off

#define EC_PRICING_SCHEME(USE) USE(                                                                        \
  /* A Black-Scholes path in one exact step. Places are in deviations from the middle of the draws,        \
     and in the direction that puts the nearer barrier below. */                                           \
  struct leap {                                                                                            \
    unsigned is_narrow, is_mixed;                                                                          \
    /* Lines in the place: how far in the money, and the logarithm of what that is weighted by. */         \
    float moneyness, moneyness_slope, boost, boost_slope;                                                  \
    /* The barriers, how far each is from the spot, and how far they are apart. */                         \
    float near, far, from_near, from_far, width;                                                           \
    /* Of a narrow corridor's series: the first term's logarithm, and the next two relative to it. */      \
    float lead, second, third;                                                                             \
    /* The chance that a draw is moved by `jump`, and the logarithm of the odds of that at zero. */        \
    float chance, jump, odds;                                                                              \
  };                                                                                                       \
                                                                                                           \
  /* A path in steps. Prices are logarithms of multiples of the spot; variances and rates are those        \
     of one step. */                                                                                       \
  struct walk {                                                                                            \
    unsigned is_heston, is_asian, is_digital;                                                              \
    float drift, variance;                                                                                 \
    float kappa, theta, xi, rho, rho_complement;                                                           \
    float lower, upper, strike;                                                                            \
    /* That of a call, or of a put. */                                                                     \
    float sign;                                                                                            \
    /* Paths are drawn in proportion to this power of the price, or of its geometric average. That         \
       pulls the variance too: this has how hard, at even times from start to end. */                      \
    float power;                                                                                           \
    knots pull;                                                                                            \
    /* The logarithm of a factor in every payoff. */                                                       \
    float boost;                                                                                           \
  };                                                                                                       \
                                                                                                           \
  struct scheme {                                                                                          \
    unsigned key_low, key_high;                                                                            \
    unsigned steps, barriers, knocks_in;                                                                   \
    struct leap leap;                                                                                      \
    struct walk walk;                                                                                      \
  };)

#define EC_PRICING_PATH(USE) USE(                                                                          \
  /* Within a quarter turn, Taylor's series need no reduction, and are good to 1e-7. */                    \
  EC_PRICING_FUNCTION real sine_of(real angle) {                                                           \
    const real q = angle * angle;                                                                          \
    return angle * (1.0F + q * (-1.0F / 6 + q * (1.0F / 120 + q * (-1.0F / 5040 +                          \
           q * (1.0F / 362880 + q * (-1.0F / 39916800))))));                                               \
  }                                                                                                        \
                                                                                                           \
  EC_PRICING_FUNCTION real cosine_of(real angle) {                                                         \
    const real q = angle * angle;                                                                          \
    return 1.0F + q * (-0.5F + q * (1.0F / 24 + q * (-1.0F / 720 + q * (1.0F / 40320 +                     \
           q * (-1.0F / 3628800 + q * (1.0F / 479001600))))));                                             \
  }                                                                                                        \
                                                                                                           \
  EC_PRICING_FUNCTION real clamped(real value, real least, real most) {                                    \
    return fmin(fmax(value, least), most);                                                                 \
  }                                                                                                        \
                                                                                                           \
  /* One if the value is positive, and otherwise zero. */                                                  \
  EC_PRICING_FUNCTION real if_positive(real value) { return clamped(value * 1e20F, 0.0F, 1.0F); }          \
                                                                                                           \
  /* Never so large or so small that a product leaves the normal floats. */                                \
  EC_PRICING_FUNCTION real tame_exp(real power) { return exp(clamped(power, -40.0F, 60.0F)); }             \
                                                                                                           \
  /* 1 - exp(-x) for a positive x, however small, and zero for any other. */                               \
  EC_PRICING_FUNCTION real saturated(real x) { return 0.0F - expm1(0.0F - clamped(x, 0.0F, 20.0F)); }      \
                                                                                                           \
  /* Box and Muller's method, in place. It reaches 6.6 standard deviations. */                             \
  EC_PRICING_FUNCTION void to_normals(real* pair) {                                                        \
    const real uniform = (fabs(pair[0]) + 0.5F) * 0x1p-31F;                                                \
    const real radius = sqrt(fmax(log(uniform) * -2.0F, 0.0F));                                            \
    const real half_angle = pair[1] * (3.14159265F * 0x1p-32F);                                            \
    const real sine = sine_of(half_angle);                                                                 \
    const real cosine = cosine_of(half_angle);                                                             \
    pair[0] = radius * (cosine * cosine - sine * sine);                                                    \
    pair[1] = (radius + radius) * (sine * cosine);                                                         \
  }                                                                                                        \
                                                                                                           \
  /* exp(boost) times the chance that a bridge to `place` leaves the option alive. That is a series        \
     of reflections, paired so that none cancel, or in a narrow corridor one of its harmonics. */          \
  EC_PRICING_FUNCTION real alive_at(const struct scheme* s, real place, real boost) {                      \
    const struct leap* l = &s->leap;                                                                       \
    const real to_near = clamped(place - l->near, 0.0F, l->width);                                         \
    const real to_far = clamped(l->far - place, 0.0F, l->width);                                           \
    const real inside = if_positive(fmin(to_near, to_far));                                                \
    if (l->is_narrow) {                                                                                    \
      const real angle = (to_far - to_near) * (1.57079633F / l->width);                                    \
      const real twice = sine_of(angle) * 2.0F;                                                            \
      const real move = to_near - l->from_near;                                                            \
      const real stays = inside * tame_exp(boost + l->lead + move * move * 0.5F) * cosine_of(angle) *      \
                         (1.0F + twice * l->second + (twice * twice - 1.0F) * l->third);                   \
      return s->knocks_in ? tame_exp(boost) - stays : stays;                                               \
    }                                                                                                      \
    const float rate = 2 * l->from_near;                                                                   \
    real only_far = 0.0F;                                                                                  \
    if (s->barriers == 2) {                                                                                \
      const float d = l->width;                                                                            \
      only_far =                                                                                           \
          tame_exp(boost - to_far * (2 * l->from_far)) * saturated((to_far + d) * rate) -                  \
          tame_exp(boost - (to_near + l->from_far) * (2 * d)) * saturated((to_near + 2 * d) * rate) +      \
          tame_exp(boost - (to_far + d) * (2 * (l->from_far + d))) * saturated((to_far + 3 * d) * rate);   \
    }                                                                                                      \
    if (s->knocks_in) return tame_exp(boost - to_near * rate) + only_far;                                  \
    return inside * (tame_exp(boost) * saturated(to_near * rate) - only_far);                              \
  }                                                                                                        \
                                                                                                           \
  EC_PRICING_FUNCTION real leap_payoff(const struct scheme* s, path_id path) {                             \
    const struct leap* l = &s->leap;                                                                       \
    real z[4];                                                                                             \
    draw(s, path, 0, z);                                                                                   \
    to_normals(z);                                                                                         \
    real place = z[0];                                                                                     \
    real boost = l->boost;                                                                                 \
    if (l->is_mixed) {                                                                                     \
      place = place + if_positive(l->chance - (fabs(z[2]) + 0.5F) * 0x1p-31F) * l->jump;                   \
      const real odds = place * l->jump + l->odds;                                                         \
      boost = boost - fmax(odds, 0.0F) - log(1.0F + tame_exp(0.0F - fabs(odds)));                          \
    }                                                                                                      \
    boost = boost + place * l->boost_slope;                                                                \
    return saturated(place * l->moneyness_slope + l->moneyness) *                                          \
           (s->barriers ? alive_at(s, place, boost) : tame_exp(boost));                                    \
  }                                                                                                        \
                                                                                                           \
  /* The chance that a Brownian bridge misses a barrier, given how far from it its ends are. */            \
  EC_PRICING_FUNCTION real misses(real from, real to, real variance) {                                     \
    const real exponent = fmax(from, 0.0F) * fmax(to, 0.0F) * -2.0F / fmax(variance, 1e-20F);              \
    if (all_below(exponent, -18.0F)) return 1.0F;                                                          \
    return 1.0F - exp(fmax(exponent, -20.0F));                                                             \
  }                                                                                                        \
                                                                                                           \
  struct walker {                                                                                          \
    real price, variance, unknocked, sum, log_weight;                                                      \
  };                                                                                                       \
                                                                                                           \
  /* Takes `stride` steps as one. Heston's variance follows Euler's scheme with full truncation. The       \
     two normals are shifted by so many deviations, and the weight makes up for that. */                   \
  EC_PRICING_FUNCTION void advance(const struct scheme* s, struct walker* at, float stride,                \
                                   real first, real second, float along, float across) {                   \
    const struct walk* w = &s->walk;                                                                       \
    const real variance = fmax(at->variance, 0.0F) * stride;                                               \
    const real deviation = sqrt(variance);                                                                 \
    const real lean = deviation * along;                                                                   \
    const real shock = first + lean;                                                                       \
    const real next = at->price + (w->drift * stride - variance * 0.5F + deviation * shock);               \
    real cost = lean * (first + lean * 0.5F);                                                              \
    if (w->is_heston) {                                                                                    \
      const real tip = deviation * across;                                                                 \
      const real own_shock = shock * (w->rho * w->xi) + (second + tip) * (w->rho_complement * w->xi);      \
      at->variance = at->variance + ((w->theta * stride - variance) * w->kappa + deviation * own_shock);   \
      cost = cost + tip * (second + tip * 0.5F);                                                           \
    }                                                                                                      \
    if (s->barriers) {                                                                                     \
      at->unknocked = at->unknocked * misses(at->price - w->lower, next - w->lower, variance) *            \
                      misses(w->upper - at->price, w->upper - next, variance);                             \
    }                                                                                                      \
    if (w->is_asian) at->sum = at->sum + tame_exp(next);                                                   \
    at->log_weight = at->log_weight - cost;                                                                \
    at->price = next;                                                                                      \
  }                                                                                                        \
                                                                                                           \
  EC_PRICING_FUNCTION real walk_payoff(const struct scheme* s, const struct walker* end, float stride) {   \
    const struct walk* w = &s->walk;                                                                       \
    const real alive = s->knocks_in ? 1.0F - end->unknocked : end->unknocked;                              \
    const real boost = end->log_weight + w->boost;                                                         \
    if (w->is_digital) return alive * tame_exp(boost);                                                     \
    real level = end->price;                                                                               \
    if (w->is_asian) level = log((end->sum - tame_exp(level) * 0.5F) * (stride / (float)s->steps));        \
    return alive * tame_exp(boost + fmax(level, w->strike)) * saturated((level - w->strike) * w->sign);    \
  }                                                                                                        \
                                                                                                           \
  struct outcome {                                                                                         \
    /* Weighted, as a fraction of the most that it can be. */                                              \
    real payoff;                                                                                           \
    /* How much less that is with a quarter of the steps. */                                               \
    real gap;                                                                                              \
  };                                                                                                       \
                                                                                                           \
  EC_PRICING_FUNCTION struct outcome outcome_of(const struct scheme* s, path_id path) {                    \
    const struct walk* w = &s->walk;                                                                       \
    struct outcome made = {0.0F, 0.0F};                                                                    \
    if (s->steps == 1) {                                                                                   \
      made.payoff = leap_payoff(s, path);                                                                  \
      return made;                                                                                         \
    }                                                                                                      \
    struct walker fine = {0.0F, w->variance, 1.0F, 0.5F, 0.0F};                                            \
    struct walker coarse = fine;                                                                           \
    const float step_time = 1.0F / (float)s->steps;                                                        \
    for (unsigned block = 0, step = 0; step < s->steps; step += 4) {                                       \
      const float time = (float)(step + 2) * step_time;                                                    \
      const int knot = (int)(time * 16);                                                                   \
      const float pull = w->pull[knot] + (time * 16 - (float)knot) * (w->pull[knot + 1] - w->pull[knot]);  \
      const float along = w->power * (w->is_asian ? 1 - time : 1) + w->rho * pull;                         \
      const float across = w->rho_complement * pull;                                                       \
      real first = 0.0F;                                                                                   \
      real second = 0.0F;                                                                                  \
      for (unsigned part = 0; part <= w->is_heston; ++part) {                                              \
        real z[4];                                                                                         \
        draw(s, path, block++, z);                                                                         \
        to_normals(z);                                                                                     \
        to_normals(z + 2);                                                                                 \
        EC_PRICING_UNROLLED                                                                                \
        for (unsigned k = 0; k < 4; ++k) {                                                                 \
          if (w->is_heston && k % 2 == 1) continue;                                                        \
          advance(s, &fine, 1, z[k], z[k | 1], along, across);                                             \
          first = first + z[k];                                                                            \
          second = second + z[k | 1];                                                                      \
        }                                                                                                  \
      }                                                                                                    \
      advance(s, &coarse, 4, first * 0.5F, second * 0.5F, along, across);                                  \
      if (s->barriers && !s->knocks_in && all_below(fine.unknocked + coarse.unknocked, 1e-30F))            \
        return made;                                                                                       \
    }                                                                                                      \
    made.payoff = walk_payoff(s, &fine, 1);                                                                \
    made.gap = made.payoff - walk_payoff(s, &coarse, 4);                                                   \
    return made;                                                                                           \
  })

// clang-format on

#define EC_PRICING_AS_CODE(...) __VA_ARGS__
#define EC_PRICING_AS_TEXT(...) #__VA_ARGS__ "\n"

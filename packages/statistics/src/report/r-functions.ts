/** The part of the R script that is the same for all data. It needs `back` and `leaves`. */
export const R_FUNCTIONS = String.raw`show <- function(title, table) {
  cat("\n##", title, "\n")
  write.csv(table, row.names = FALSE)
}

fit_model <- function(formula, data) {
  if (!"|" %in% all.names(formula)) return(lm(formula, data))
  control <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10))
  suppressMessages(lmer(formula, data, control = control))
}

show_variances <- function(title, fit) {
  table <- data.frame(grp = "Residual", vcov = sigma(fit)^2)
  if (!inherits(fit, "lm")) table <- as.data.frame(VarCorr(fit))
  show(title, data.frame(term = table$grp, variance = table$vcov))
}

# Dunnett's p by quadrature. The default in emmeans is an approximation that can be 0.1 off.
dunnett_p <- function(t, df, covariance) {
  shared <- if (length(t) > 1) mean(covariance[upper.tri(covariance)]) else 0
  lambdas <- table(round(sqrt(pmin(pmax(shared / diag(covariance), 0), 0.99)), 9))
  z <- seq(-9, 9, by = 0.02)
  any_beyond <- function(limit) {
    none <- 1
    for (name in names(lambdas)) {
      lambda <- as.numeric(name)
      below <- function(x) pnorm((lambda * z + x) / sqrt(1 - lambda^2))
      none <- none * (below(limit) - below(-limit))^lambdas[[name]]
    }
    sum(dnorm(z) * (1 - none)) * 0.02
  }
  limits <- seq(0, 12, by = 0.02)
  beyond <- splinefun(limits, sapply(limits, any_beyond))
  mapply(function(t, df) {
    at_quantile <- function(u) beyond(pmin(12, abs(t) * sqrt(qchisq(pnorm(u), df) / df)))
    max(0, sum(dnorm(z) * at_quantile(z)) * 0.02)
  }, t, df)
}

# Each cultivar in kept minus the base, as contrasts for emmeans.
versus <- function(cultivars, kept, base) {
  others <- setdiff(kept, base)
  setNames(lapply(others, function(name) (cultivars == name) - (cultivars == base)), others)
}

show_family <- function(title, grid, checks) {
  means <- as.data.frame(summary(grid))
  cultivars <- as.character(means$cultivar)
  kept <- cultivars[!is.na(means$emmean)]
  show(paste("Adjusted means", title), with(means[!is.na(means$emmean), ], data.frame(
    cultivar, estimate = emmean, se = SE, df,
    value = back(emmean), lower = back(lower.CL), upper = back(upper.CL)
  )))
  if (length(kept) < 2) return(invisible())
  for (check in intersect(checks, kept)) {
    differences <- contrast(grid, versus(cultivars, kept, check))
    rows <- as.data.frame(summary(differences))
    show(paste("Dunnett", title), with(rows, data.frame(
      cultivar = setdiff(kept, check), check, difference = estimate, se = SE, df,
      p = dunnett_p(t.ratio, df, vcov(differences))
    )))
  }
  if (length(kept) > most_with_pairs) return(invisible())
  pairs <- combn(kept, 2)
  weights <- apply(pairs, 2, function(pair) list((cultivars == pair[1]) - (cultivars == pair[2])))
  weights <- setNames(lapply(weights, unlist), seq_along(weights))
  show(paste("Tukey", title), with(as.data.frame(summary(contrast(grid, weights))), data.frame(
    a = pairs[1, ], b = pairs[2, ], difference = estimate, se = SE, df,
    p = ptukey(sqrt(2) * abs(t.ratio), length(kept), df, lower.tail = FALSE)
  )))
}

show_f_test <- function(fit, grid, fixed_df) {
  means <- summary(grid)
  cultivars <- as.character(means$cultivar)
  kept <- cultivars[!is.na(means$emmean)]
  if (length(kept) < 2) return(invisible())
  differences <- contrast(grid, versus(cultivars, kept, kept[1]))
  estimates <- predict(differences)
  f <- sum(estimates * solve(vcov(differences), estimates)) / length(estimates)
  df <- if (!is.null(fixed_df)) fixed_df else if (inherits(fit, "lm")) fit$df.residual else
    contestMD(fit, differences@linfct[, !is.na(differences@bhat), drop = FALSE])$DenDF
  p <- pf(f, length(estimates), df, lower.tail = FALSE)
  show("F test of cultivars", data.frame(f, df1 = length(estimates), df2 = df, p))
}

# The prediction errors come from the mixed model equations, since condVar ignores the blocks'.
show_genetics <- function(fit) {
  show_variances("Variances with cultivars random", fit)
  blups <- ranef(fit, condVar = FALSE)$cultivar
  show("BLUPs", data.frame(cultivar = rownames(blups), effect = blups[[1]]))
  X <- getME(fit, "X")
  Z <- getME(fit, "Z") %*% getME(fit, "Lambda")
  ZX <- crossprod(Z, X)
  equations <- crossprod(Z) + Diagonal(ncol(Z)) - ZX %*% solve(crossprod(X), t(ZX))
  own <- getME(fit, "Gp")[match("cultivar", names(getME(fit, "cnms")))] + seq_len(nrow(blups))
  errors <- as.matrix(solve(equations, as.matrix(Diagonal(ncol(Z))[, own])))[own, ]
  heritability <- 1 - (sum(diag(errors)) - sum(errors) / length(own)) / (length(own) - 1)
  show("Heritability", data.frame(heritability))
}

# df_cap replaces Satterthwaite's df when the variance that cultivars are tested against is zero.
analyse <- function(group, formula, genetic_formula, df_cap = NULL, f_test_df = df_cap) {
  cat("\n# Group", group, "\n")
  data <- droplevels(leaves[leaves$group == group, ])
  checks <- with(data[data$check > 0, ], unique(as.character(cultivar)[order(check)]))
  fit <- fit_model(formula, data)
  show_variances("Variances", fit)
  several <- "isolate" %in% all.vars(formula)
  grid <- ref_grid(fit, data = data, nesting = if (several) "block %in% isolate")
  if (!is.null(df_cap)) grid <- update(grid, df = df_cap)
  overall <- emmeans(grid, "cultivar")
  show_f_test(fit, overall, f_test_df)
  show_family("overall", overall, checks)
  if (several) {
    cells <- emmeans(grid, c("cultivar", "isolate"))
    for (isolate in levels(data$isolate)) {
      show_family(paste("with", isolate), cells[which(cells@grid$isolate == isolate)], checks)
    }
  }
  if (!is.null(genetic_formula)) show_genetics(fit_model(genetic_formula, data))
}`;

# Draws experiments.png from the decay.csv and ash.csv that experiments.md makes.
set terminal pngcairo size 900,360 font ",10"
set output "experiments.png"
set datafile separator ","
set multiplot layout 1,2
set grid

set title "Decay of a soup, 8192 x 8192"
set xlabel "generation"
set ylabel "density"
set logscale xy
set ytics (0.02, 0.03, 0.05, 0.1, 0.2, 0.3)
plot [1:30000][0.02:0.35] "decay.csv" skip 1 using 1:3 with linespoints pt 7 ps 0.5 notitle, 0.0287 dashtype 2 title "0.0287"

set title "Ash against the starting density, 512 x 512"
set xlabel "starting density"
set ylabel "final density"
unset logscale
set ytics auto
plot [0:1][0:0.037] "ash.csv" skip 1 using 5:9 with points pt 7 ps 0.2 lc "gray" title "one run", \
    "" skip 1 using 5:9 smooth unique with linespoints pt 7 ps 0.6 lc 1 title "mean of 50"

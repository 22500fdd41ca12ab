/* NetCDF's classic formats: CDF-1, CDF-2 and CDF-5. NetCDF-4 is HDF5; see readers/hdf5. */
#ifndef CORE_FORMATS_NETCDF_CLASSIC_H
#define CORE_FORMATS_NETCDF_CLASSIC_H

#include "core/formats/array_format.h"

extern const array_format NETCDF_CLASSIC_FORMAT;

#endif
